package io.icelift.jdbc;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Observation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.jdbc.connect.Permits;
import io.icelift.jdbc.dialect.ColumnMapping;
import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.OpenWrites;
import io.icelift.jdbc.dialect.Queries;
import io.icelift.jdbc.value.InvalidValue;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Outliers;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sees how far the tables of one source have got, and which writes may still be on their way. */
final class Observer {
  /** How long a look at the open transactions serves other tables. Their windows widen as much. */
  private static final Duration LOOK_SERVES = Duration.ofSeconds(5);

  /**
   * An observation.
   *
   * @param rowsInWindow zero for a window without bounds, which is not counted
   */
  record Result(Observation.Database observation, long rowsInWindow) {}

  /**
   * The answer to one query.
   *
   * @param invalid whether the largest value was one that the column's type cannot hold
   * @param now the server's time as the query began
   */
  private record Largest(
      @Nullable Mark value,
      boolean invalid,
      long rows,
      Instant now,
      @Nullable ZoneOffset serverOffset) {}

  private record Look(OpenWrites writes, long startNanos) {}

  private final Dialect dialect;
  private final ZoneId businessZone;
  // One look at a time: on MySQL, looks that overlap keep each other's view stale.
  private final Permits turn = new Permits(1);
  private volatile @Nullable Look latest;

  Observer(Dialect dialect, ZoneId businessZone) {
    this.dialect = dialect;
    this.businessZone = businessZone;
  }

  Result observe(
      Queries queries,
      MappedTable table,
      MappedColumn column,
      Window window,
      @Nullable Watermark previous,
      Cancellation cancellation)
      throws SQLException {
    Filters filters = new Filters(table, dialect);
    List<String> tests = new ArrayList<>();
    window
        .bounds()
        .forEach(
            bound -> tests.add(filters.compare(column, bound.operator(), bound.mark().value())));
    Largest ofAll = largestValid(queries, table, column, tests);
    Mark largest = ofAll.value();
    if (largest != null && largest.kind() != Mark.Kind.INTEGER) {
      long present =
          Mark.present(largest.kind(), ofAll.now(), businessZone, ofAll.serverOffset()).value();
      if (largest.value() > present) {
        tests.add(filters.compare(column, "<=", present));
        largest = largestValid(queries, table, column, tests).value();
      }
    }
    // Only the databases that are split are known to take a LIMIT.
    if (largest != null
        && dialect.splitting() != Dialect.Splitting.NONE
        && Outliers.arePossible(largest, previous, ofAll.rows())) {
      largest =
          Outliers.largestOther(largest, largestIntegers(queries, table, column, tests), previous);
    }
    // An integer watermark moves on only when nothing is open, which no earlier look can show.
    boolean needsCertainty =
        largest != null
            && largest.kind() == Mark.Kind.INTEGER
            && (previous == null || !largest.equals(previous.safeFrom()));
    OpenWrites writes =
        openWrites(queries, needsCertainty ? Duration.ZERO : LOOK_SERVES, cancellation);
    return new Result(
        new Observation.Database(
            largest,
            ofAll.value(),
            writes.clock(),
            table.info().writtenElsewhere() ? null : writes.oldest()),
        ofAll.rows());
  }

  private List<Mark> largestIntegers(
      Queries queries, MappedTable table, MappedColumn column, List<String> tests)
      throws SQLException {
    String value = column.mapping().sql();
    List<String> valid = new ArrayList<>(tests);
    valid.add(value + " IS NOT NULL");
    column.invalidTest().ifPresent(test -> valid.add("NOT (" + test + ")"));
    return queries.list(
        "SELECT "
            + value
            + " FROM "
            + table.info().sql()
            + Filters.where(valid)
            + " ORDER BY 1 DESC LIMIT "
            + Outliers.LOOKED_AT,
        row -> Mark.of(Mark.Kind.INTEGER, row.getBigDecimal(1)));
  }

  /** Tries without the test for invalid values first, because it defeats an index. */
  private Largest largestValid(
      Queries queries, MappedTable table, MappedColumn column, List<String> tests)
      throws SQLException {
    Largest largest = largest(queries, table, column, tests);
    Optional<String> invalidTest = column.invalidTest();
    if (largest.invalid() && invalidTest.isPresent()) {
      largest =
          largest(
              queries,
              table,
              column,
              Stream.concat(tests.stream(), Stream.of("NOT (" + invalidTest.get() + ")")).toList());
    }
    if (largest.invalid()) {
      throw new IceliftException(
          Fault.DATA,
          "The largest value in column "
              + column.name()
              + " of "
              + table.label()
              + " does not fit "
              + column.mapping().type()
              + ". Correct it in the source, or choose another incr_field.");
    }
    return largest;
  }

  private Largest largest(
      Queries queries, MappedTable table, MappedColumn column, List<String> tests)
      throws SQLException {
    ColumnMapping mapping = column.mapping();
    Mark.Kind kind = Mark.Kind.of(mapping.type()).orElseThrow();
    Optional<String> clock = dialect.clock();
    Instant ownClock = Instant.now();
    String sql =
        "SELECT "
            + dialect.select(dialect.largest(mapping.sql()), mapping.reader())
            + (tests.isEmpty() ? ", 0" : ", COUNT(*)")
            + clock.map(items -> ", " + items).orElse("")
            + " FROM "
            + table.info().sql()
            + Filters.where(tests);
    return queries.one(
        sql,
        row -> {
          Mark value = null;
          boolean invalid = false;
          try {
            value =
                mapping.reader().read(row, 1) instanceof Number number
                    ? Mark.of(kind, number)
                    : null;
          } catch (InvalidValue e) {
            invalid = true;
          }
          if (clock.isEmpty()) {
            return new Largest(value, invalid, row.getLong(2), ownClock, null);
          }
          ZoneOffset offset =
              row.getObject(4) == null ? null : ZoneOffset.ofTotalSeconds(row.getInt(4));
          return new Largest(
              value, invalid, row.getLong(2), requireNonNull(OpenWrites.instant(row, 3)), offset);
        });
  }

  private OpenWrites openWrites(Queries queries, Duration oldestLook, Cancellation cancellation)
      throws SQLException {
    long askedNanos = System.nanoTime();
    Look look = latest;
    if (look == null || askedNanos - look.startNanos() > oldestLook.toNanos()) {
      return lookAfter(askedNanos, queries, cancellation);
    }
    // Whatever is open now either showed in that look or began after it.
    Duration since = Duration.ofNanos(System.nanoTime() - look.startNanos());
    Duration oldest = look.writes().oldest();
    return new OpenWrites(
        look.writes().clock().plus(since), oldest == null ? null : oldest.plus(since));
  }

  /** Those who waited for their turn share the next look. */
  private OpenWrites lookAfter(long askedNanos, Queries queries, Cancellation cancellation)
      throws SQLException {
    turn.take(1, cancellation);
    try {
      Look look = latest;
      if (look == null || look.startNanos() - askedNanos <= 0) {
        long startNanos = System.nanoTime();
        look = new Look(dialect.openWrites(queries), startNanos);
        latest = look;
      }
      return look.writes();
    } finally {
      turn.give(1);
    }
  }
}
