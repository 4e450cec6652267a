package io.icelift.jdbc;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Observation;
import io.icelift.engine.SourceDescription;
import io.icelift.engine.SourceTable;
import io.icelift.error.Problem;
import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.TableInfo;
import io.icelift.lineage.Dataset;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A table or view that has been looked up for one sub-task. */
public final class JdbcTable implements SourceTable {
  // Below these, another connection and another file cost more than they save.
  private static final long ROWS_PER_SPLIT = 100_000;
  private static final long BYTES_PER_SPLIT = 16L << 20;
  private static final long USUAL_ROW_BYTES = 100;

  private record CountedWindow(String expression, MappedColumn column, long rows) {}

  private final JdbcSource source;
  private final MappedTable table;
  private final Cancellation cancellation;
  private final Dialect dialect;
  private final Optional<SplitKey> splitKey;
  private volatile @Nullable CountedWindow counted;

  JdbcTable(
      JdbcSource source, MappedTable table, @Nullable String splitBy, Cancellation cancellation) {
    this.source = source;
    this.table = table;
    this.cancellation = cancellation;
    this.dialect = source.pool().dialect();
    this.splitKey = SplitKey.of(table, splitBy, dialect.splitting());
  }

  @Override
  public SourceDescription description() {
    return table.description();
  }

  @Override
  public List<Dataset> datasets() {
    return List.of(table.dataset());
  }

  @Override
  public Observation observe(String column, Window window, @Nullable Watermark previous) {
    MappedColumn observed = table.column(column);
    Observer.Result result =
        source.plan(
            table.label(),
            cancellation,
            queries ->
                source
                    .observer()
                    .observe(queries, table, observed, window, previous, cancellation));
    counted =
        window.isUnbounded()
            ? null
            : new CountedWindow(window.toExpression().toString(), observed, result.rowsInWindow());
    return result.observation();
  }

  /** How many connections are worth reserving for a scan. It sends no query. */
  public int usefulSplits(ScanRequest request, int cores) {
    if (splitKey.isEmpty()) {
      return 1;
    }
    SplitKey key = splitKey.get();
    TableInfo.Size size = table.info().size();
    // The only way to split a view is to ask for it, which says that it is large.
    long bySize =
        size == null
            ? cores
            : Math.max(estimatedRows() / ROWS_PER_SPLIT, size.bytes() / BYTES_PER_SPLIT);
    // Without an index the server reads the whole table for a small window, and splits share that
    // work; unless finding their bounds is itself such a pass.
    Optional<CountedWindow> window =
        counted(request)
            .filter(known -> known.column().info().indexed() || !key.startsWithInteger());
    if (window.isPresent()) {
      bySize =
          (long)
              (bySize * Math.min(1, (double) window.get().rows() / Math.max(1, estimatedRows())));
    }
    int holders = key.stable() ? 0 : 1;
    long readers = Math.min(bySize, Math.min(cores, source.maxConnections() - holders));
    return readers < 2 ? 1 : (int) readers + holders;
  }

  /**
   * Plans the splits, under the caller's lease.
   *
   * @param connections how many the scan may use in all, the holder of a snapshot included
   */
  public JdbcScan scan(ScanRequest request, int connections) {
    refuseWrongOffsets(request.condition());
    Filters filters = new Filters(table, dialect);
    ScanQuery query = ScanQuery.of(filters, request);
    int readers =
        splitKey
            .map(key -> Math.min(connections, source.maxConnections()) - (key.stable() ? 0 : 1))
            .orElse(1);
    List<String> ranges =
        readers < 2
            ? List.of(Filters.ALWAYS)
            : ranges(splitKey.orElseThrow(), readers, request, filters);
    SharedSnapshot snapshot =
        ranges.size() > 1 && !splitKey.orElseThrow().stable()
            ? SharedSnapshot.export(source.pool(), table.label(), cancellation)
            : null;
    List<String> preamble = snapshot == null ? List.of() : List.of(snapshot.importSql());
    return new JdbcScan(
        IntStream.range(0, ranges.size())
            .mapToObj(
                i ->
                    new JdbcSplit(
                        source.pool().address(),
                        query,
                        preamble,
                        ranges.get(i),
                        i + 1,
                        ranges.size()))
            .toList(),
        snapshot);
  }

  /** At one fixed offset, a condition on instants is an hour out for the dates that had another. */
  private void refuseWrongOffsets(@Nullable String condition) {
    if (condition == null || !dialect.missesClockChanges()) {
      return;
    }
    Set<String> compared = SqlScripts.namesCompared(condition, SqlSyntax.MYSQL);
    for (Types.NestedField column : description().schema().columns()) {
      if (column.type().equals(Types.TimestampType.withZone())
          && compared.contains(column.name().toLowerCase(Locale.ROOT))) {
        throw new Problem(
                "custom_sql",
                condition,
                "compares the TIMESTAMP column "
                    + column.name()
                    + ", which MySQL cannot be relied on to do in a zone that has changed its clocks since 2000. Write it as a query: SELECT * FROM ${source} WHERE ...")
            .failure();
      }
    }
  }

  private List<String> ranges(SplitKey key, int count, ScanRequest request, Filters filters) {
    // A window on the key itself leaves all its rows at one end of the table.
    Optional<CountedWindow> onKey =
        counted(request).filter(window -> window.column().equals(key.first()));
    String within = onKey.isPresent() ? filters.exactly(request.window()) : Filters.ALWAYS;
    long rows = onKey.map(CountedWindow::rows).orElseGet(this::estimatedRows);
    return key.ranges(
        source
            .pool()
            .use(
                table.label(),
                cancellation,
                queries ->
                    new KeyBounds(queries, table.info(), key, within, rows)
                        .find(count, dialect.splitting())));
  }

  private Optional<CountedWindow> counted(ScanRequest request) {
    return Optional.ofNullable(counted)
        .filter(window -> window.expression().equals(request.window().toString()));
  }

  /** By the database's statistics; zero if it has none. */
  public long estimatedRows() {
    TableInfo.Size size = table.info().size();
    if (size == null) {
      return 0;
    }
    return size.rows() > 0 ? size.rows() : size.bytes() / USUAL_ROW_BYTES;
  }
}
