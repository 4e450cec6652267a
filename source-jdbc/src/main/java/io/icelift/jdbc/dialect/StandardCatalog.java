package io.icelift.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Describes a table through {@link DatabaseMetaData}. */
class StandardCatalog implements Catalog {
  /** Where a schema is, in a database that has schemas or only catalogs. */
  private record Place(@Nullable String catalog, @Nullable String schema) {
    static Place of(Connection connection, @Nullable String schema) throws SQLException {
      if (connection.getMetaData().supportsSchemasInDataManipulation()) {
        return new Place(connection.getCatalog(), schema == null ? connection.getSchema() : schema);
      }
      return new Place(schema == null ? connection.getCatalog() : schema, null);
    }
  }

  @Override
  public Optional<TableInfo> describe(Queries queries, @Nullable String schema, String table)
      throws SQLException {
    DatabaseMetaData metadata = queries.connection().getMetaData();
    Place place = Place.of(queries.connection(), schema);
    String owner = place.schema() == null ? schema : place.schema();
    List<String> name = owner == null ? List.of(table) : List.of(owner, table);
    String schemaPattern = pattern(metadata, place.schema());
    String tablePattern = pattern(metadata, table);
    boolean view;
    String comment;
    try (ResultSet row = metadata.getTables(place.catalog(), schemaPattern, tablePattern, null)) {
      if (!nextOf(row, place, table)) {
        return Optional.empty();
      }
      view = row.getString("TABLE_TYPE").contains("VIEW");
      comment = CatalogRow.comment(row.getString("REMARKS"));
    }
    String quote =
        metadata.getIdentifierQuoteString().isBlank() ? "\"" : metadata.getIdentifierQuoteString();
    UnaryOperator<String> quoted = part -> quote + part.replace(quote, quote + quote) + quote;
    List<ColumnInfo> columns = new ArrayList<>();
    try (ResultSet row = metadata.getColumns(place.catalog(), schemaPattern, tablePattern, "%")) {
      while (nextOf(row, place, table)) {
        String column = row.getString("COLUMN_NAME");
        StandardType type =
            new StandardType(
                quoted.apply(column),
                row.getInt("DATA_TYPE"),
                row.getString("TYPE_NAME"),
                row.getInt("COLUMN_SIZE"),
                row.getInt("DECIMAL_DIGITS"));
        boolean notNull = row.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls && !view;
        columns.add(
            new ColumnInfo(
                column,
                type.column(),
                type.name(),
                notNull,
                false,
                CatalogRow.comment(row.getString("REMARKS")),
                mapping(type),
                type.asText(),
                keyLiteral(type)));
      }
    }
    return Optional.of(
        new TableInfo(
            name,
            name.stream().map(quoted).collect(joining(".")),
            comment,
            columns,
            view ? List.of() : primaryKey(metadata, place, table),
            view ? null : size(queries, name),
            false));
  }

  @Override
  public List<Entry> list(Queries queries, @Nullable String schema) throws SQLException {
    Place place = Place.of(queries.connection(), schema);
    List<Entry> entries = new ArrayList<>();
    try (ResultSet row =
        queries.connection().getMetaData().getTables(place.catalog(), null, "%", null)) {
      while (row.next()) {
        String owner = row.getString("TABLE_SCHEM");
        if (place.schema() == null || place.schema().equalsIgnoreCase(owner)) {
          entries.add(
              new Entry(place.schema() == null ? schema : owner, row.getString("TABLE_NAME")));
        }
      }
    }
    return entries;
  }

  /** Nothing says how an unknown database compares dates, so only numbers are pushed down. */
  @Nullable ColumnMapping mapping(StandardType type) {
    ColumnMapping mapping = type.mapping();
    if (mapping == null) {
      return null;
    }
    return switch (mapping.type().typeId()) {
      case DATE, TIMESTAMP -> mapping.incomparable();
      default -> mapping;
    };
  }

  @Nullable KeyLiteral keyLiteral(StandardType type) {
    return null;
  }

  TableInfo.@Nullable Size size(Queries queries, List<String> name) throws SQLException {
    return null;
  }

  private static List<String> primaryKey(DatabaseMetaData metadata, Place place, String table)
      throws SQLException {
    Map<Integer, String> key = new TreeMap<>();
    try (ResultSet row = metadata.getPrimaryKeys(place.catalog(), place.schema(), table)) {
      while (row.next()) {
        String column = row.getString("COLUMN_NAME");
        key.put(row.getInt("KEY_SEQ"), column);
      }
    }
    return List.copyOf(key.values());
  }

  /** Matches at least the name. Not every driver honours an escape, so none is left in it. */
  private static @Nullable String pattern(DatabaseMetaData metadata, @Nullable String name)
      throws SQLException {
    String escape = metadata.getSearchStringEscape();
    return name == null || escape == null || escape.isEmpty() ? name : name.replace(escape, "_");
  }

  /** Skips what matched only because names are patterns, in which _ stands for any character. */
  private static boolean nextOf(ResultSet row, Place place, String table) throws SQLException {
    while (row.next()) {
      if ((place.schema() == null || place.schema().equals(row.getString("TABLE_SCHEM")))
          && table.equals(row.getString("TABLE_NAME"))) {
        return true;
      }
    }
    return false;
  }
}
