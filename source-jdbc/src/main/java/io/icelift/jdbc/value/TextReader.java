package io.icelift.jdbc.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Reads the bytes that MySQL and PostgreSQL send. This bypasses the driver's conversions, and with
 * them its calendars, time zones and flags. It is one class with a switch, so that the call in the
 * row loop can be inlined.
 *
 * @param precision of a decimal
 * @param scale of a decimal
 * @param offsetSeconds of a timestamp whose text has no offset
 */
public record TextReader(Format format, int precision, int scale, int offsetSeconds)
    implements ValueReader {
  private static final int SRID_BYTES = 4;

  public enum Format {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    /** A float that was widened to print in full. */
    WIDENED_FLOAT,
    /** The same, given as a float's text. */
    WIDENED_FLOAT_TEXT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIMESTAMP,
    /** UTF-8 that the server vouches for. */
    TEXT,
    /** Bytes that should be UTF-8. */
    CHECKED_TEXT,
    BYTES,
    /** PostgreSQL's {@code \x00ff}, which the driver decodes everywhere but in arrays. */
    HEX_BYTES,
    /** MySQL's stored geometry: an SRID, then WKB with longitude first. */
    SRID_AND_WKB
  }

  public static TextReader of(Format format) {
    return new TextReader(format, 0, 0, 0);
  }

  public static TextReader decimal(int precision, int scale) {
    return new TextReader(Format.DECIMAL, precision, scale, 0);
  }

  public static TextReader timestampAt(ZoneOffset offset) {
    return new TextReader(Format.TIMESTAMP, 0, 0, offset.getTotalSeconds());
  }

  @Override
  public @Nullable Object read(ResultSet results, int column) throws SQLException {
    byte[] text = results.getBytes(column);
    return text == null ? null : parse(text);
  }

  /** Whether {@link #parseWhole} can read the values. */
  public boolean isWhole() {
    return switch (format) {
      case INT, LONG, DATE, TIMESTAMP -> true;
      case DECIMAL -> precision <= Numbers.DIGITS_IN_LONG;
      default -> false;
    };
  }

  /** A value as {@link io.icelift.engine.UnboxedRow} gives it. */
  public long parseWhole(byte[] text, int from, int to) {
    return switch (format) {
      case INT -> Math.toIntExact(Numbers.parseLong(text, from, to));
      case DECIMAL -> Numbers.parseUnscaled(text, from, to, precision, scale);
      case DATE -> DateTimes.parseDays(text, from, to);
      case TIMESTAMP -> DateTimes.parseMicros(text, from, to, offsetSeconds);
      default -> Numbers.parseLong(text, from, to);
    };
  }

  public Object box(long whole) {
    return switch (format) {
      case INT, DATE -> (Object) (int) whole;
      case DECIMAL -> BigDecimal.valueOf(whole, scale);
      default -> whole;
    };
  }

  /** The value may keep the array. */
  public Object parse(byte[] text) {
    return switch (format) {
      case BOOLEAN -> text[0] == 't' || text[0] == '1';
      case INT, LONG, DATE, TIMESTAMP, DECIMAL ->
          isWhole()
              ? box(parseWhole(text, 0, text.length))
              : Numbers.parseDecimal(text, 0, text.length, precision, scale);
      case FLOAT -> Float.parseFloat(new String(text, ISO_8859_1));
      case WIDENED_FLOAT -> (float) parseDouble(text);
      case WIDENED_FLOAT_TEXT -> Float.toString((float) parseDouble(text));
      case DOUBLE -> parseDouble(text);
      case TEXT -> new Utf8(text);
      case CHECKED_TEXT -> checked(text);
      case BYTES -> ByteBuffer.wrap(text);
      case HEX_BYTES ->
          ByteBuffer.wrap(HexFormat.of().parseHex(new String(text, ISO_8859_1), 2, text.length));
      case SRID_AND_WKB -> wkb(text);
    };
  }

  private static double parseDouble(byte[] text) {
    return Double.parseDouble(new String(text, ISO_8859_1));
  }

  private static Utf8 checked(byte[] text) {
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(text));
      return new Utf8(text);
    } catch (CharacterCodingException e) {
      throw new InvalidValue("bytes that are no Unicode text");
    }
  }

  // ALTER TABLE can leave an empty value in a NOT NULL geometry column.
  private static ByteBuffer wkb(byte[] stored) {
    return ByteBuffer.wrap(
        Arrays.copyOfRange(stored, Math.min(SRID_BYTES, stored.length), stored.length));
  }
}
