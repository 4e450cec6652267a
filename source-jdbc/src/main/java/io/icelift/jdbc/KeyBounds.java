package io.icelift.jdbc;

import static java.util.stream.Collectors.joining;

import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.Queries;
import io.icelift.jdbc.dialect.TableInfo;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the bounds that cut a table into ranges with about as many rows each. They decide only the
 * balance: whatever they are, the ranges hold every row once.
 *
 * @param within the test for the rows to share out, which the key's index can answer
 * @param rows about how many of them there are
 */
record KeyBounds(Queries queries, TableInfo table, SplitKey key, String within, long rows) {
  private static final int PROBES = 32;
  private static final int ROWS_PER_PROBE = 500;
  private static final double EVEN_WITHIN = 0.25;
  private static final int STEPS_PER_RANGE = 8;
  private static final long SAMPLED_BYTES_PER_RANGE = 4L << 20;

  /** In ascending order; fewer than asked for if the table has too few distinct keys. */
  List<List<String>> find(int ranges, Dialect.Splitting splitting) throws SQLException {
    if (splitting == Dialect.Splitting.SAMPLES_AND_SNAPSHOTS) {
      return fromSample(ranges);
    }
    Optional<List<List<String>>> even =
        key.startsWithInteger() ? ifEvenlySpread(ranges) : Optional.empty();
    return even.isPresent() ? even.get() : alongIndex(ranges);
  }

  /** Cuts by arithmetic if short stretches all over the key's span are equally full. */
  private Optional<List<List<String>>> ifEvenlySpread(int ranges) throws SQLException {
    if (rows < (long) PROBES * ROWS_PER_PROBE) {
      return Optional.empty();
    }
    String column = key.first().info().sql();
    Optional<Span> found =
        queries.one(
            "SELECT MIN(%1$s), MAX(%1$s) %2$s".formatted(column, from(Filters.ALWAYS)), Span::read);
    if (found.isEmpty()) {
      return Optional.of(List.of());
    }
    Span span = found.get();
    BigInteger width = span.share(ROWS_PER_PROBE, rows);
    String probes =
        IntStream.range(0, PROBES)
            .mapToObj(i -> span.at(i, PROBES))
            .map(
                start ->
                    from(column + " >= " + start + " AND " + column + " < " + start.add(width)))
            .map(
                stretch ->
                    "SELECT COUNT(*) FROM (SELECT 1 AS one "
                        + stretch
                        + " LIMIT "
                        + 4 * ROWS_PER_PROBE
                        + ") probe")
            .collect(joining(" UNION ALL "));
    LongSummaryStatistics counts =
        queries.list(probes, row -> row.getLong(1)).stream()
            .mapToLong(Long::longValue)
            .summaryStatistics();
    double mean = counts.getAverage();
    // Far fewer rows than expected means that the rest crowd where no probe fell.
    boolean even =
        mean > ROWS_PER_PROBE * (1 - EVEN_WITHIN)
            && mean < ROWS_PER_PROBE * 3
            && counts.getMin() >= mean * (1 - EVEN_WITHIN)
            && counts.getMax() <= mean * (1 + EVEN_WITHIN);
    return even
        ? Optional.of(
            IntStream.range(1, ranges)
                .mapToObj(i -> List.of(span.at(i, ranges).toString()))
                .distinct()
                .toList())
        : Optional.empty();
  }

  /** One pass over the index, on the server. It does not depend on the estimate being right. */
  private List<List<String>> alongIndex(int ranges) throws SQLException {
    long step = Math.max(1, rows / ((long) ranges * STEPS_PER_RANGE));
    List<List<String>> posts = walk(ranges, step);
    // With an estimate far too high, the first steps overshoot.
    while (posts.size() < ranges * STEPS_PER_RANGE / 2 && step > 1) {
      step = Math.max(1, step * (posts.size() + 1) / ((long) ranges * STEPS_PER_RANGE));
      posts = walk(ranges, step);
    }
    List<List<String>> all = posts;
    return IntStream.range(1, ranges)
        .map(i -> (int) ((long) i * all.size() / ranges))
        .filter(at -> at > 0)
        .distinct()
        .mapToObj(all::get)
        .toList();
  }

  /** The first key, and then every so many. The step doubles whenever the posts grow too many. */
  private List<List<String>> walk(int ranges, long firstStep) throws SQLException {
    List<List<String>> posts = new ArrayList<>();
    long step = firstStep;
    while (true) {
      String after =
          posts.isEmpty() ? Filters.ALWAYS : key.compare(">", posts.get(posts.size() - 1));
      List<List<String>> next =
          queries.list(
              "SELECT "
                  + key.boundItems()
                  + " "
                  + from(after)
                  + " ORDER BY "
                  + key.orderBy(table.sql())
                  + " LIMIT 1 OFFSET "
                  + (posts.isEmpty() ? 0 : step - 1),
              key::bound);
      if (next.isEmpty()) {
        return posts;
      }
      posts.addAll(next);
      if (posts.size() > 2 * ranges * STEPS_PER_RANGE) {
        posts =
            new ArrayList<>(
                IntStream.rangeClosed(0, posts.size() / 2)
                    .map(i -> 2 * i)
                    .mapToObj(posts::get)
                    .toList());
        step *= 2;
      }
    }
  }

  /** The first key of each quantile, among a few pages of a table or all of a view or window. */
  private List<List<String>> fromSample(int ranges) throws SQLException {
    TableInfo.Size size = table.size();
    long wanted = SAMPLED_BYTES_PER_RANGE * ranges;
    String sample =
        size == null || size.bytes() <= wanted || !within.equals(Filters.ALWAYS)
            ? ""
            : " TABLESAMPLE SYSTEM (" + 100.0 * wanted / size.bytes() + ")";
    String sql =
        """
        SELECT * FROM (
          SELECT %s, row_number() OVER ordered - 1 AS place, count(*) OVER () AS total
          FROM %s t%s%s WINDOW ordered AS (ORDER BY %s)) ranked
        WHERE place > 0 AND place * %s / total > (place - 1) * %6$s / total ORDER BY place
        """
            .formatted(
                key.boundItems(),
                table.sql(),
                sample,
                Filters.where(List.of(within, key.first().info().sql() + " IS NOT NULL")),
                key.orderBy("t"),
                ranges);
    return queries.list(sql, key::bound).stream().distinct().toList();
  }

  private String from(String test) {
    return "FROM " + table.sql() + Filters.where(List.of(within, test));
  }

  /** The integers from the least key to the greatest, which may be more than a long can count. */
  private record Span(BigInteger least, BigInteger length) {
    static Optional<Span> read(ResultSet row) throws SQLException {
      if (row.getString(1) == null) {
        return Optional.empty();
      }
      BigInteger least = new BigInteger(row.getString(1));
      return Optional.of(
          new Span(least, new BigInteger(row.getString(2)).subtract(least).add(BigInteger.ONE)));
    }

    BigInteger share(long parts, long whole) {
      return length.multiply(BigInteger.valueOf(parts)).divide(BigInteger.valueOf(whole));
    }

    BigInteger at(long parts, long whole) {
      return least.add(share(parts, whole));
    }
  }
}
