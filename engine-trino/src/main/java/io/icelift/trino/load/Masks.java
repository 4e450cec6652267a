package io.icelift.trino.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.column.AddedColumn;
import io.icelift.column.ColumnRules;
import io.icelift.column.Mask;
import io.icelift.column.MaskKey;
import io.icelift.error.Secrets;
import io.icelift.trino.sql.Sql;
import io.icelift.watermark.Mark;
import java.util.HexFormat;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** {@link ColumnRules} in Trino's SQL. */
final class Masks {
  private Masks() {}

  /** The value that a column has under the rules. */
  static String apply(ColumnRules rules, NestedField column, String value) {
    Mask mask = rules.masks().get(column.name());
    if (mask == null) {
      return value;
    }
    String text = "CAST(" + value + " AS varchar)";
    return switch (mask) {
      case HASH ->
          "lower(to_hex(hmac_sha256(%s, %s)))"
              .formatted(
                  column.type().typeId() == Type.TypeID.BINARY ? value : "to_utf8(" + text + ")",
                  key(requireNonNull(rules.key())));
      case PHONE, ID_NUMBER ->
          mask.shown().stream()
              .map(
                  shown ->
                      "WHEN length(%1$s) >= %2$d THEN rpad(substr(%1$s, 1, %3$d), length(%1$s) - %4$d, '*') || substr(%1$s, length(%1$s) - %4$d + 1)"
                          .formatted(text, shown.leastLength(), shown.head(), shown.tail()))
              .collect(joining(" ", "CASE ", " END"));
      case EMAIL -> {
        String domain = "regexp_extract(" + text + ", '@[A-Za-z0-9.-]+\\z')";
        yield "IF(%1$s = '', '', substr(%1$s, 1, IF(length(%1$s) - length(%2$s) >= %3$d, 1, 0)) || '***' || coalesce(%2$s, ''))"
            .formatted(text, domain, Mask.EMAIL_SHORTEST_WITH_INITIAL);
      }
      case SET_NULL -> Sql.cast("NULL", column.type());
      case DROP, NONE -> throw new IllegalArgumentException(mask + " is no engine's business");
    };
  }

  static String value(AddedColumn column) {
    return Sql.cast(
        Mark.Kind.of(column.type())
            .map(kind -> Sql.literal(Mark.of(kind, (Number) column.value())))
            .orElseGet(() -> Sql.text(column.text())),
        column.type());
  }

  /** Trino takes a key only in the query's text. */
  private static String key(MaskKey key) {
    String digits = HexFormat.of().formatHex(key.bytes());
    Secrets.register(digits);
    return "X'" + digits + "'";
  }
}
