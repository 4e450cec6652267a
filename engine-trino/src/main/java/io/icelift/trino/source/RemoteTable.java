package io.icelift.trino.source;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table as its database's own catalog describes it.
 *
 * @param name its schema and its own name, as the database spells them
 * @param sessionZone the zone of Trino's connections to the database
 */
record RemoteTable(
    List<String> name, @Nullable String comment, List<Column> columns, String sessionZone) {

  /**
   * One of its columns.
   *
   * @param keyPosition from 1; 0 outside the primary key
   * @param value null if its type has none
   * @param text how to read the server's text instead
   * @param textShowsZone whether that text depends on the session's zone
   * @param invalid a test in the database for the values that {@code value} cannot hold
   * @param lowest a test that an index can answer, for those that sort before all others
   */
  record Column(
      String name,
      String typeName,
      boolean notNull,
      @Nullable String comment,
      int keyPosition,
      @Nullable Carrier value,
      Carrier text,
      boolean textShowsZone,
      @Nullable String invalid,
      @Nullable String lowest) {}

  /** Joins the rows of a catalog query, each of which describes the table with one column. */
  static List<RemoteTable> of(List<RemoteTable> rows) {
    return rows.stream()
        .collect(groupingBy(RemoteTable::name, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(
            parts ->
                new RemoteTable(
                    parts.get(0).name,
                    parts.get(0).comment,
                    parts.stream().flatMap(part -> part.columns.stream()).toList(),
                    parts.get(0).sessionZone))
        .toList();
  }

  List<String> primaryKey() {
    return columns.stream()
        .filter(column -> column.keyPosition > 0)
        .sorted(Comparator.comparingInt(Column::keyPosition))
        .map(Column::name)
        .toList();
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
