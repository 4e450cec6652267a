package io.icelift.jdbc.dialect;

import static java.util.Objects.requireNonNullElse;

import io.icelift.jdbc.dialect.ColumnMapping.Invalid;
import io.icelift.jdbc.value.TextReader;
import io.icelift.jdbc.value.TextReader.Format;
import io.icelift.sql.SqlSyntax;
import java.time.ZoneOffset;
import java.util.Set;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The type of a MySQL column, and how it is read.
 *
 * @param column its quoted name
 * @param precision digits, or bits
 */
public record MySqlType(
    String column,
    String name,
    boolean unsigned,
    int precision,
    int scale,
    @Nullable String charset) {
  private static final int DIGITS_IN_64_BITS = 20;

  /** The character sets in which every value that can be stored is Unicode text. */
  private static final Set<String> COMPLETE_CHARSETS =
      Set.of("utf8mb4", "utf8mb3", "utf8", "latin1", "utf16", "utf16le");

  private static final Set<String> BINARY =
      Set.of("binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector");
  private static final Set<String> GEOMETRY =
      Set.of(
          "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geomcollection",
          "geometrycollection");

  public @Nullable ColumnMapping mapping(ZoneOffset offset) {
    if (BINARY.contains(name) || isGeometry()) {
      return ColumnMapping.of(
          Types.BinaryType.get(),
          column,
          BINARY.contains(name) ? Format.BYTES : Format.SRID_AND_WKB);
    }
    return switch (name) {
      case "tinyint", "smallint", "mediumint" -> integer(column, 24);
      case "int" -> integer(column, unsigned ? 32 : 31);
      case "bigint" -> integer(column, unsigned ? 64 : 63);
      // As a number, because a YEAR compared with 24 means 2024.
      case "year" -> integer(asNumber(), 16);
      case "bit" ->
          precision == 1
              ? ColumnMapping.of(Types.BooleanType.get(), asNumber(), Format.BOOLEAN)
              : integer(asNumber(), precision);
      case "decimal" -> ColumnMapping.decimal(column, precision, scale);
      case "float" -> ColumnMapping.of(Types.FloatType.get(), inFull(), Format.WIDENED_FLOAT);
      case "double" -> ColumnMapping.of(Types.DoubleType.get(), inFull(), Format.DOUBLE);
      case "date" ->
          ColumnMapping.of(Types.DateType.get(), column, Format.DATE).withInvalid(invalidDates());
      case "datetime" ->
          ColumnMapping.of(Types.TimestampType.withoutZone(), column, Format.TIMESTAMP)
              .withInvalid(invalidDates());
      case "timestamp" ->
          ColumnMapping.of(Types.TimestampType.withZone(), column, TextReader.timestampAt(offset))
              .withInvalid(new Invalid(isZero(), isZero()));
      case "char",
          "varchar",
          "tinytext",
          "text",
          "mediumtext",
          "longtext",
          "enum",
          "set",
          "json",
          "time",
          "uuid",
          "inet4",
          "inet6" ->
          asText();
      default -> null;
    };
  }

  public ColumnMapping asText() {
    if (isGeometry()) {
      // Without its SRID, so that longitude comes first as it does in the WKB.
      return ColumnMapping.text("ST_AsText(ST_GeomFromWKB(SUBSTRING(" + column + ", 5)))");
    }
    if (BINARY.contains(name) || "binary".equals(charset)) {
      return checkedText(column);
    }
    if (charset != null && !COMPLETE_CHARSETS.contains(charset)) {
      // The server turns a character that Unicode lacks into '?'. Send a byte that UTF-8 lacks.
      String converted = "CONVERT(" + column + " USING utf8mb4)";
      return checkedText(
          "IF(CHAR_LENGTH(REPLACE(%1$s, '?', '')) <> CHAR_LENGTH(REPLACE(%2$s, '?', '')), X'FF', CONVERT(%2$s USING binary))"
              .formatted(column, converted));
    }
    return switch (name) {
      case "bit" -> ColumnMapping.text(asNumber());
      case "float" -> ColumnMapping.of(Types.StringType.get(), inFull(), Format.WIDENED_FLOAT_TEXT);
      default -> ColumnMapping.text(column);
    };
  }

  public boolean isGeometry() {
    return GEOMETRY.contains(name);
  }

  /** None for ENUM and SET, which sort by position but compare as text. */
  @Nullable KeyLiteral keyLiteral() {
    return switch (name) {
      case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal" ->
          KeyLiteral.number(column);
      case "date", "datetime", "timestamp" ->
          KeyLiteral.quoted("CONCAT(" + column + ")", SqlSyntax.MYSQL);
      case "char", "varchar", "binary", "varbinary" ->
          new KeyLiteral(
              "HEX(" + column + ")",
              hex -> "_" + requireNonNullElse(charset, "binary") + " X'" + hex + "'");
      default -> null;
    };
  }

  private static ColumnMapping integer(String sql, int bitsBesideSign) {
    if (bitsBesideSign < Integer.SIZE) {
      return ColumnMapping.of(Types.IntegerType.get(), sql, Format.INT);
    }
    return bitsBesideSign < Long.SIZE
        ? ColumnMapping.of(Types.LongType.get(), sql, Format.LONG)
        : ColumnMapping.decimal(sql, DIGITS_IN_64_BITS, 0);
  }

  private static ColumnMapping checkedText(String sql) {
    return ColumnMapping.of(Types.StringType.get(), sql, Format.CHECKED_TEXT)
        .withInvalid(Invalid.UNTESTABLE);
  }

  private String asNumber() {
    return "(" + column + " + 0)";
  }

  /** The server prints six digits of a FLOAT, and rounds a DOUBLE(m,d); not so a product. */
  private String inFull() {
    return "(" + column + " * 1e0)";
  }

  private Invalid invalidDates() {
    return new Invalid(
        "(MONTH(%1$s) = 0 OR DAYOFMONTH(%1$s) NOT BETWEEN 1 AND DAYOFMONTH(LAST_DAY(%1$s)))"
            .formatted(column),
        column + " < '0000-01-01'");
  }

  private String isZero() {
    return column + " = '0000-00-00 00:00:00'";
  }
}
