package io.icelift.jdbc.dialect;

import io.icelift.jdbc.dialect.ColumnMapping.Invalid;
import io.icelift.jdbc.value.ArrayReader;
import io.icelift.jdbc.value.TextReader;
import io.icelift.jdbc.value.TextReader.Format;
import io.icelift.sql.SqlSyntax;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The type of a PostgreSQL column, and how it is read. Every type has an exact text.
 *
 * @param column its quoted name
 * @param schema of the base type, quoted where it needs to be
 * @param name of the base type: what is left under domains and arrays
 * @param arrays how many arrays lie above the base type; dimensions are no part of a type
 */
public record PostgresType(
    String column,
    String schema,
    String name,
    int modifier,
    int arrays,
    char delimiter,
    boolean isEnum) {
  private static final int MODIFIER_HEADER = 4;
  private static final String LAST_TIMESTAMP = "'294247-01-10 04:00:54.775807+00'";
  private static final Set<String> POSTGIS = Set.of("geometry", "geography");
  private static final Set<String> SORTABLE =
      Set.of(
          "int2",
          "int4",
          "int8",
          "oid",
          "numeric",
          "float4",
          "float8",
          "bool",
          "text",
          "varchar",
          "bpchar",
          "citext",
          "uuid",
          "bytea",
          "date",
          "time",
          "timestamp",
          "timestamptz",
          "inet",
          "macaddr");

  public ColumnMapping mapping() {
    if (arrays == 0) {
      return isGeometry()
          ? ColumnMapping.of(
              Types.BinaryType.get(), schema + ".ST_AsBinary(" + column + ")", Format.BYTES)
          : single();
    }
    if (arrays > 1) {
      return asText();
    }
    ColumnMapping element = single();
    return ColumnMapping.of(
            Types.ListType.ofOptional(0, element.type()),
            element.sql(),
            new ArrayReader((TextReader) element.reader(), delimiter))
        .withInvalid(Invalid.UNTESTABLE);
  }

  ColumnMapping asText() {
    // The cast drops padding, keeps the driver from decoding bytes, and spells out true and false.
    return ColumnMapping.text(
        arrays == 0 && Set.of("bpchar", "bytea", "bool").contains(builtIn())
            ? cast("text")
            : column);
  }

  @Nullable KeyLiteral keyLiteral() {
    return arrays == 0 && (isEnum || SORTABLE.contains(name))
        ? KeyLiteral.quoted(cast("text"), SqlSyntax.STANDARD)
        : null;
  }

  public boolean isGeometry() {
    return arrays == 0 && POSTGIS.contains(name);
  }

  private ColumnMapping single() {
    return switch (builtIn()) {
      case "bool" -> ColumnMapping.of(Types.BooleanType.get(), column, Format.BOOLEAN);
      case "int2", "int4" -> ColumnMapping.of(Types.IntegerType.get(), column, Format.INT);
      case "int8" -> ColumnMapping.of(Types.LongType.get(), column, Format.LONG);
      case "oid" -> ColumnMapping.of(Types.LongType.get(), cast("int8"), Format.LONG);
      case "float4" -> ColumnMapping.of(Types.FloatType.get(), column, Format.FLOAT);
      case "float8" -> ColumnMapping.of(Types.DoubleType.get(), column, Format.DOUBLE);
      case "numeric" -> numeric();
      // Its scale follows lc_monetary, and is at most 3.
      case "money" -> ColumnMapping.decimal(cast("numeric"), 22, 3);
      case "date" ->
          ColumnMapping.of(Types.DateType.get(), column, Format.DATE)
              .withInvalid(infiniteOr(column + " = 'infinity'"));
      case "timestamp" -> timestamp(Types.TimestampType.withoutZone());
      case "timestamptz" -> timestamp(Types.TimestampType.withZone());
      case "bytea" ->
          ColumnMapping.of(
              Types.BinaryType.get(), column, arrays == 0 ? Format.BYTES : Format.HEX_BYTES);
      case "bpchar" -> ColumnMapping.text(cast("text"));
      default -> ColumnMapping.text(column);
    };
  }

  private ColumnMapping numeric() {
    if (modifier < MODIFIER_HEADER) {
      return ColumnMapping.text(column);
    }
    int precision = (modifier - MODIFIER_HEADER) >> 16;
    // Eleven bits with a sign: the scale may be negative, or greater than the precision.
    int scale = (modifier - MODIFIER_HEADER) << 21 >> 21;
    ColumnMapping mapping =
        ColumnMapping.decimal(
            column, scale < 0 ? precision - scale : Math.max(precision, scale), Math.max(scale, 0));
    return mapping.comparable()
        ? mapping.withInvalid(new Invalid(column + " = 'NaN'", null))
        : mapping;
  }

  private ColumnMapping timestamp(Type type) {
    return ColumnMapping.of(type, column, Format.TIMESTAMP)
        .withInvalid(infiniteOr(column + " > " + LAST_TIMESTAMP));
  }

  private Invalid infiniteOr(String tooLate) {
    String lowest = column + " = '-infinity'";
    return new Invalid("(" + lowest + " OR " + tooLate + ")", lowest);
  }

  /** A user's type may share its name with a built-in one. */
  public String builtIn() {
    return schema.equals("pg_catalog") ? name : "";
  }

  private String cast(String type) {
    return column + "::" + type + (arrays == 0 ? "" : "[]");
  }
}
