package io.icelift.spark.sql;

import io.icelift.engine.ShardedSource;
import io.icelift.engine.SourceTable;
import io.icelift.jdbc.JdbcScan;
import io.icelift.jdbc.JdbcTable;
import io.icelift.jdbc.ScanRequest;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * What a reading wants of one table, which may be one of its shards.
 *
 * @param shardPosition where the rows get the shard's name; negative for nowhere
 */
record TableScan(JdbcTable table, ScanRequest request, int shardPosition, String shard) {

  static List<TableScan> of(
      SourceTable source,
      @Nullable Window window,
      List<String> columns,
      Expression hint,
      @Nullable String condition,
      boolean flagged) {
    if (!(source instanceof ShardedSource sharded)) {
      return List.of(
          new TableScan(
              (JdbcTable) source,
              new ScanRequest(columns, within(window), hint, condition, flagged),
              -1,
              ""));
    }
    List<String> own = columns.stream().filter(name -> !name.equals(sharded.column())).toList();
    return sharded.shards().stream()
        .map(
            shard ->
                new TableScan(
                    (JdbcTable) shard.table(),
                    new ScanRequest(
                        own,
                        within(window == null ? null : window.of(shard.name())),
                        hint,
                        condition,
                        flagged),
                    columns.indexOf(sharded.column()),
                    shard.name()))
        .toList();
  }

  /** Takes tables of one datasource. */
  static int usefulConnections(List<TableScan> tables, int cores) {
    int all = tables.stream().mapToInt(scan -> scan.usefulSplits(cores)).sum();
    return tables.size() == 1 ? all : Math.min(all, cores);
  }

  /**
   * Splits the tables, and deals the splits out to no more readers than there are connections.
   *
   * @param opened is given what must stay open while they read
   */
  static List<List<SourcePartition.Piece>> deal(
      List<TableScan> tables, int connections, int cores, Consumer<JdbcScan> opened) {
    List<SourcePartition.Piece> pieces = new ArrayList<>();
    for (TableScan each : tables) {
      ScanRequest request = each.request;
      JdbcScan scan =
          each.table.scan(
              request,
              Math.min(each.usefulSplits(cores), Math.max(1, connections / tables.size())));
      opened.accept(scan);
      int width = request.columns().size() + (request.conditionAsFlag() ? 1 : 0);
      scan.splits()
          .forEach(
              split ->
                  pieces.add(
                      new SourcePartition.Piece(split, width, each.shardPosition, each.shard)));
    }
    int readers = Math.min(connections, pieces.size());
    return IntStream.range(0, readers)
        .mapToObj(
            reader ->
                IntStream.iterate(reader, i -> i < pieces.size(), i -> i + readers)
                    .mapToObj(pieces::get)
                    .toList())
        .toList();
  }

  private int usefulSplits(int cores) {
    return table.usefulSplits(request, cores);
  }

  private static Expression within(@Nullable Window window) {
    return window == null ? Expressions.alwaysTrue() : window.toExpression();
  }
}
