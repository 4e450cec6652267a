package io.icelift.jdbc.dialect;

import io.icelift.jdbc.dialect.ColumnMapping.Invalid;
import io.icelift.jdbc.value.StandardReader;
import io.icelift.jdbc.value.StandardReader.Getter;
import java.sql.JDBCType;
import java.util.Arrays;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A column's JDBC type, and how it is read.
 *
 * @param column its quoted name
 * @param code one of {@link java.sql.Types}, or a vendor's own
 */
record StandardType(String column, int code, String name, int precision, int scale) {
  private static final int MICROSECOND_DIGITS = 6;

  JDBCType jdbcType() {
    return Arrays.stream(JDBCType.values())
        .filter(type -> type.getVendorTypeNumber() == code)
        .findFirst()
        .orElse(JDBCType.OTHER);
  }

  @Nullable ColumnMapping mapping() {
    boolean unsigned = name.toUpperCase(Locale.ROOT).contains("UNSIGNED");
    return switch (jdbcType()) {
      case BOOLEAN -> read(Types.BooleanType.get(), Getter.BOOLEAN);
      case BIT -> precision > 1 ? null : read(Types.BooleanType.get(), Getter.BOOLEAN);
      case TINYINT, SMALLINT -> read(Types.IntegerType.get(), Getter.INT);
      case INTEGER ->
          unsigned
              ? read(Types.LongType.get(), Getter.LONG)
              : read(Types.IntegerType.get(), Getter.INT);
      case BIGINT -> unsigned ? decimal(20, 0) : read(Types.LongType.get(), Getter.LONG);
      case REAL -> read(Types.FloatType.get(), Getter.FLOAT);
      case FLOAT, DOUBLE -> read(Types.DoubleType.get(), Getter.DOUBLE);
      case NUMERIC, DECIMAL -> decimal(precision, scale);
      case DATE -> read(Types.DateType.get(), Getter.DATE).withInvalid(Invalid.UNTESTABLE);
      case TIMESTAMP -> timestamp(Types.TimestampType.withoutZone(), Getter.LOCAL_TIME);
      case TIMESTAMP_WITH_TIMEZONE -> timestamp(Types.TimestampType.withZone(), Getter.INSTANT);
      case CHAR,
          NCHAR,
          VARCHAR,
          NVARCHAR,
          LONGVARCHAR,
          LONGNVARCHAR,
          CLOB,
          NCLOB,
          SQLXML,
          TIME,
          TIME_WITH_TIMEZONE ->
          asText();
      case BINARY, VARBINARY, LONGVARBINARY, BLOB -> read(Types.BinaryType.get(), Getter.BYTES);
      default -> null;
    };
  }

  ColumnMapping asText() {
    boolean padded = jdbcType() == JDBCType.CHAR || jdbcType() == JDBCType.NCHAR;
    return read(Types.StringType.get(), padded ? Getter.PADDED_TEXT : Getter.TEXT);
  }

  ColumnMapping read(Type type, Getter getter) {
    return ColumnMapping.of(type, column, StandardReader.of(getter));
  }

  private ColumnMapping decimal(int digits, int fraction) {
    if (digits < 1 || digits > ColumnMapping.WIDEST_DECIMAL || fraction < 0 || fraction > digits) {
      return read(Types.StringType.get(), Getter.DECIMAL_TEXT);
    }
    return ColumnMapping.of(
        Types.DecimalType.of(digits, fraction),
        column,
        new StandardReader(Getter.DECIMAL, digits, fraction));
  }

  private ColumnMapping timestamp(Type type, Getter getter) {
    return scale > MICROSECOND_DIGITS
        ? asText()
        : read(type, getter).withInvalid(Invalid.UNTESTABLE);
  }
}
