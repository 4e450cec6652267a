package io.icelift.trino.source;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.icelift.jdbc.dialect.CatalogRow;
import io.icelift.jdbc.dialect.ColumnInfo;
import io.icelift.jdbc.dialect.TableInfo;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table as its database's own catalog describes it.
 *
 * @param columns how each crosses the connector
 * @param sessionZone the zone of Trino's connections to the database
 */
record RemoteTable(TableInfo info, List<Column> columns, String sessionZone) {

  /**
   * One of its columns.
   *
   * @param value null if its type has none
   * @param text how to read the server's text instead
   * @param textShowsZone whether that text depends on the session's zone
   * @param invalid a test in the database for the values that {@code value} cannot hold
   * @param lowest a test that an index can answer, for those that sort before all others
   */
  record Column(
      ColumnInfo info,
      @Nullable Carrier value,
      Carrier text,
      boolean textShowsZone,
      @Nullable String invalid,
      @Nullable String lowest) {
    String name() {
      return info.name();
    }
  }

  /** A row of a catalog query, which has one for each column. */
  record Row(CatalogRow catalog, Column column, String sessionZone) {}

  static List<RemoteTable> of(List<Row> rows) {
    return rows.stream()
        .collect(groupingBy(row -> row.catalog().table().name(), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(
            own ->
                new RemoteTable(
                    CatalogRow.assemble(own.stream().map(Row::catalog).toList()).orElseThrow(),
                    own.stream().map(Row::column).toList(),
                    own.get(0).sessionZone()))
        .toList();
  }

  /** Its schema and its own name, as the database spells them. */
  List<String> name() {
    return info.name();
  }

  /** Whether the session's clocks show the same as this zone's, all year round. */
  boolean keepsTimeOf(ZoneId zone) {
    // PostgreSQL counts the hours of such a name westwards, and Java eastwards.
    if (sessionZone.matches("(GMT|UTC)[-+].*")) {
      return false;
    }
    try {
      ZoneRules session = ZoneId.of(sessionZone).getRules();
      return IntStream.range(0, 366)
          .mapToObj(days -> Instant.now().minus(Duration.ofDays(days)))
          .allMatch(time -> session.getOffset(time).equals(zone.getRules().getOffset(time)));
    } catch (DateTimeException unknown) {
      return false;
    }
  }
}
