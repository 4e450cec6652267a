package io.icelift.trino.sql;

import static java.util.stream.Collectors.joining;

import io.icelift.config.TableName;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Value;
import io.icelift.watermark.Mark;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Pieces of Trino SQL. */
public final class Sql {
  /** Starts the message of a {@link #failure}, which tells it from Trino's own. */
  static final String OURS = "Icelift: ";

  private Sql() {}

  public static String name(String name) {
    return SqlSyntax.TRINO.quoteName(name);
  }

  public static String name(TableName table) {
    return SqlSyntax.TRINO.quoteName(table.parts());
  }

  /** One of a table's metadata tables, such as {@code snapshots}. */
  public static String metadata(TableName table, String kind) {
    return name(new TableName(table.catalog(), table.namespace(), table.table() + "$" + kind));
  }

  public static String text(String text) {
    return SqlSyntax.TRINO.quoteText(text);
  }

  public static String literal(Mark mark) {
    return new Value.Point(mark, ZoneOffset.UTC).literal(SqlSyntax.TRINO);
  }

  public static String cast(String value, Type type) {
    return "CAST(" + value + " AS " + TrinoTypes.nameOf(type) + ")";
  }

  public static <T> String list(Collection<T> items, Function<T, String> sql) {
    return items.stream().map(sql).collect(joining(", "));
  }

  public static String all(Collection<String> conditions) {
    return conditions.isEmpty()
        ? "TRUE"
        : conditions.stream().collect(joining(") AND (", "(", ")"));
  }

  /** Whether a condition holds, which is never NULL. */
  public static String holds(String condition) {
    return "coalesce((" + condition + "), FALSE)";
  }

  /**
   * An expression that fails its query for a row that cannot be loaded.
   *
   * @param row columns that name the row, with their expressions; none for "a row"
   */
  public static String failure(String before, Map<NestedField, String> row, String after) {
    String cells =
        row.entrySet().stream()
            .map(
                cell ->
                    text(cell.getKey().name() + " = ")
                        + " || "
                        + shown(cell.getValue(), cell.getKey().type()))
            .collect(joining(" || ', ' || "));
    return "fail(%s || %s || %s)"
        .formatted(
            text(OURS + before), row.isEmpty() ? "'a row'" : "'the row ' || " + cells, text(after));
  }

  /** The zone's name as Trino takes it. */
  public static String zoneName(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.normalized().getId();
  }

  public static String inZone(String instant, ZoneId zone) {
    return "(" + instant + " AT TIME ZONE " + text(zoneName(zone)) + ")";
  }

  /** The text of a value, from which {@link #mark} reads it. */
  public static String markText(String value, Mark.Kind kind) {
    return kind == Mark.Kind.INSTANT
        ? "CAST(CAST(" + inZone(value, ZoneOffset.UTC) + " AS timestamp(6)) AS varchar)"
        : "CAST(" + value + " AS varchar)";
  }

  public static @Nullable Mark mark(@Nullable String text, Mark.Kind kind) {
    if (text == null) {
      return null;
    }
    return kind == Mark.Kind.INTEGER
        ? Mark.of(kind, new BigDecimal(text))
        : Mark.parse(kind, text, ZoneOffset.UTC);
  }

  private static String shown(String value, Type type) {
    if (type.isNestedType()) {
      return "'...'";
    }
    String text =
        type.typeId() == Type.TypeID.BINARY
            ? "'0x' || to_hex(" + value + ")"
            : "CAST(" + value + " AS varchar)";
    return "coalesce(substr(" + text + ", 1, 60), 'NULL')";
  }
}
