package io.icelift.trino.table;

import static java.util.Objects.requireNonNull;

import io.icelift.config.Cells;
import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.icelift.state.TableHistory;
import io.icelift.trino.sql.QueryFailure;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TrinoTypes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A lake table at one moment, as Trino shows it.
 *
 * @param schema in lower case, and with field ids of its own
 */
public record TableView(TableName name, Schema schema, TableHistory history) {
  private static final String OPERATION = "operation";

  // One query, so that all parts are of one version of the table.
  private static final String READ =
      """
      SELECT 'snapshot', snapshot_id, parent_id, map_concat(map_filter(summary, \
      (k, v) -> regexp_like(k, '^(icelift\\.(state|cleared)|trino_query_id|total-|added-|deleted-|removed-)')), \
      MAP(ARRAY['operation'], ARRAY[operation])) FROM %s
      UNION ALL SELECT 'current', snapshot_id, NULL, MAP() FROM %s WHERE name = 'main'
      UNION ALL SELECT 'property', 0, NULL, MAP(ARRAY[key], ARRAY[value]) FROM %s
      UNION ALL SELECT 'column', ordinal_position, NULL, \
      MAP(ARRAY['name', 'type', 'nullable', 'comment'], ARRAY[column_name, data_type, is_nullable, coalesce(comment, '')]) \
      FROM %s.information_schema.columns WHERE table_schema = %s AND table_name = %s""";

  private record Part(String kind, TableHistory.Commit content) {}

  /** Empty if there is no such table. */
  public static Optional<TableView> read(Session session, TableName name) {
    List<Part> parts;
    try {
      parts =
          session.list(
              "read " + name,
              READ.formatted(
                  Sql.metadata(name, "snapshots"),
                  Sql.metadata(name, "refs"),
                  Sql.metadata(name, "properties"),
                  Sql.name(name.catalog()),
                  Sql.text(Columns.fold(name.namespace().get(0))),
                  Sql.text(Columns.fold(name.table()))),
              TableView::part);
    } catch (QueryFailure e) {
      if (e.isMissingTable()) {
        return Optional.empty();
      }
      throw e;
    }
    Map<Long, TableHistory.Commit> snapshots = new HashMap<>();
    of(parts, "snapshot").forEach(snapshot -> snapshots.put(snapshot.id(), snapshot));
    TableHistory.Commit current =
        of(parts, "current").findFirst().map(ref -> snapshots.get(ref.id())).orElse(null);
    Map<String, String> properties = new HashMap<>();
    of(parts, "property").forEach(property -> properties.putAll(property.summary()));
    return Optional.of(
        new TableView(
            name,
            schemaOf(
                name,
                of(parts, "column")
                    .sorted(Comparator.comparingLong(TableHistory.Commit::id))
                    .map(TableHistory.Commit::summary)
                    .toList()),
            new TableHistory(
                Stream.iterate(
                        current, Objects::nonNull, commit -> snapshots.get(commit.parentId()))
                    .toList(),
                snapshots.keySet(),
                properties)));
  }

  public @Nullable Long snapshotId() {
    return history.current().map(TableHistory.Commit::id).orElse(null);
  }

  /** A figure of the current snapshot's summary; zero if there is none. */
  public long figure(String key) {
    return history.current().map(commit -> commit.summary().get(key)).map(Long::valueOf).orElse(0L);
  }

  /** Whether all commits since a snapshot that it descends from only moved rows between files. */
  public boolean onlyCompactedSince(long snapshotId) {
    return history.ancestors().stream()
        .takeWhile(commit -> commit.id() != snapshotId)
        .allMatch(commit -> DataOperations.REPLACE.equals(commit.summary().get(OPERATION)));
  }

  private static Stream<TableHistory.Commit> of(List<Part> parts, String kind) {
    return parts.stream().filter(part -> part.kind().equals(kind)).map(Part::content);
  }

  private static Part part(ResultSet row) throws SQLException {
    Map<String, String> entries = new HashMap<>();
    if (row.getObject(4) instanceof Map<?, ?> map) {
      map.forEach((key, value) -> entries.put(key.toString(), String.valueOf(value)));
    }
    return new Part(
        row.getString(1),
        new TableHistory.Commit(
            row.getLong(2), row.getObject(3) == null ? null : row.getLong(3), entries));
  }

  private static Schema schemaOf(TableName table, List<Map<String, String>> columns) {
    AtomicInteger ids = new AtomicInteger(columns.size());
    List<NestedField> fields = new ArrayList<>();
    for (Map<String, String> column : columns) {
      String name = requireNonNull(column.get("name"));
      String type = requireNonNull(column.get("type"));
      fields.add(
          NestedField.builder()
              .withId(fields.size() + 1)
              .withName(name)
              .isOptional("YES".equals(column.get("nullable")))
              .ofType(
                  TrinoTypes.parse(type, ids::incrementAndGet)
                      .orElseThrow(
                          () ->
                              new IceliftException(
                                  Fault.CONFIG,
                                  "Column %s of %s is %s, which Icelift does not handle on Trino. Use Spark for this table."
                                      .formatted(name, table, type))))
              .withDoc(Cells.text(column.get("comment")))
              .build());
    }
    return new Schema(fields);
  }
}
