package io.icelift.column;

import java.util.List;
import java.util.Locale;
import org.apache.iceberg.types.Type;

/**
 * What becomes of a column's values on their way into the lake. NULL stays NULL. A mask works on a
 * value's text, counted in code points: digits for a number, at its scale, and yyyy-MM-dd for a
 * date.
 */
public enum Mask {
  /** HMAC-SHA256 of the text in UTF-8, or of binary as it is, in lower-case hexadecimal. */
  HASH,
  PHONE,
  /**
   * Three stars, then the last {@code @} and what follows it. The first character stays if at least
   * {@link #EMAIL_SHORTEST_WITH_INITIAL} stand before that {@code @}. A text that does not end in
   * {@code @} and ASCII letters, digits, dots or hyphens becomes just the stars; an empty one
   * stays.
   */
  EMAIL,
  ID_NUMBER,
  SET_NULL,
  /** The column is not loaded. */
  DROP,
  /** Takes back a mask of the main task. Only the parser sees it. */
  NONE;

  public static final int EMAIL_SHORTEST_WITH_INITIAL = 3;

  /**
   * Of a text this long or longer, so many characters stay at each end. The others become stars.
   */
  public record Shown(int leastLength, int head, int tail) {}

  /** For {@link #PHONE} and {@link #ID_NUMBER}: the first that fits a text applies. */
  public List<Shown> shown() {
    Shown nothing = new Shown(0, 0, 0);
    return switch (this) {
      case PHONE -> List.of(new Shown(11, 3, 4), new Shown(8, 0, 4), nothing);
      case ID_NUMBER -> List.of(new Shown(15, 3, 4), new Shown(8, 0, 2), nothing);
      default -> List.of(nothing);
    };
  }

  /** Whether values that differ still do so afterwards, as those of a key must. */
  public boolean keepsValuesApart() {
    return this == HASH;
  }

  /** The other types have no text on which all engines agree. */
  public boolean accepts(Type type) {
    return !givesText()
        || switch (type.typeId()) {
          case STRING, INTEGER, LONG, DECIMAL -> true;
          case DATE, BINARY -> this == HASH;
          default -> false;
        };
  }

  public boolean givesText() {
    return this == HASH || this == PHONE || this == EMAIL || this == ID_NUMBER;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
