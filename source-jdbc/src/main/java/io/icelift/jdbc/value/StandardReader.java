package io.icelift.jdbc.value;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads through the getters of JDBC 4.2, using none that involves the JVM's zone or calendar. */
public record StandardReader(Getter getter, int precision, int scale) implements ValueReader {
  public enum Getter {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DECIMAL_TEXT,
    DATE,
    LOCAL_TIME,
    INSTANT,
    TEXT,
    PADDED_TEXT,
    BYTES
  }

  public static StandardReader of(Getter getter) {
    return new StandardReader(getter, 0, 0);
  }

  @Override
  public @Nullable Object read(ResultSet results, int column) throws SQLException {
    Object value =
        switch (getter) {
          case BOOLEAN -> results.getBoolean(column);
          case FLOAT -> results.getFloat(column);
          case DOUBLE -> results.getDouble(column);
          // Not getInt: where a column's type is only a hint, it would cut off a fraction.
          case INT, LONG, DECIMAL, DECIMAL_TEXT -> results.getBigDecimal(column);
          case DATE -> results.getObject(column, LocalDate.class);
          case LOCAL_TIME -> results.getObject(column, LocalDateTime.class);
          case INSTANT -> results.getObject(column, OffsetDateTime.class);
          case TEXT, PADDED_TEXT -> results.getString(column);
          case BYTES -> results.getBytes(column);
        };
    try {
      return value == null || results.wasNull() ? null : encode(value);
    } catch (ArithmeticException e) {
      throw InvalidValue.of(requireNonNull(value), "does not fit the column's type");
    }
  }

  private Object encode(Object value) {
    return switch (getter) {
      case BOOLEAN, FLOAT, DOUBLE, TEXT -> value;
      case INT -> ((BigDecimal) value).intValueExact();
      case LONG -> ((BigDecimal) value).longValueExact();
      case DECIMAL -> Numbers.fit((BigDecimal) value, precision, scale);
      case DECIMAL_TEXT -> ((BigDecimal) value).toPlainString();
      case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case LOCAL_TIME -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      case INSTANT -> micros(((OffsetDateTime) value).toInstant());
      case PADDED_TEXT -> unpadded((String) value);
      case BYTES -> ByteBuffer.wrap((byte[]) value);
    };
  }

  private static long micros(Instant instant) {
    if (instant.getNano() % 1000 != 0) {
      throw new ArithmeticException("finer than a microsecond");
    }
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), 1_000_000L), instant.getNano() / 1000);
  }

  private static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
