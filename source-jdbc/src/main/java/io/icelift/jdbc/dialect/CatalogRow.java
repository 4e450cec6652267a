package io.icelift.jdbc.dialect;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of a catalog query, which has one for each column.
 *
 * @param table without its columns and key
 * @param keyPosition from 1; 0 outside the primary key
 */
public record CatalogRow(TableInfo table, ColumnInfo column, int keyPosition) {
  public static Optional<TableInfo> assemble(List<CatalogRow> rows) {
    List<String> key =
        rows.stream()
            .filter(row -> row.keyPosition > 0)
            .sorted(Comparator.comparingInt(CatalogRow::keyPosition))
            .map(row -> row.column.name())
            .toList();
    List<ColumnInfo> columns = rows.stream().map(CatalogRow::column).toList();
    return rows.stream()
        .findFirst()
        .map(CatalogRow::table)
        .map(
            table ->
                new TableInfo(
                    table.name(),
                    table.sql(),
                    table.comment(),
                    columns,
                    key,
                    table.size(),
                    table.writtenElsewhere()));
  }

  static @Nullable String comment(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }
}
