package io.icelift.spark.sql;

import io.icelift.column.RuledCursor;
import io.icelift.engine.RowCursor;
import io.icelift.jdbc.JdbcSplit;
import io.icelift.jdbc.PacedCursor;
import io.icelift.spark.TaskWatch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.StructLike;

/**
 * What one task reads from a datasource: splits, one after another, and so over one connection.
 *
 * @param rowsPerSecond its part of {@code max_rows_per_second}; zero for no limit
 */
public record SourcePartition(List<Piece> pieces, double rowsPerSecond) implements Serializable {
  /**
   * A split, and the shard's name that its rows get.
   *
   * @param width the number of the split's own cells
   * @param shardPosition where the name goes among them; negative for nowhere
   */
  record Piece(JdbcSplit split, int width, int shardPosition, String shard)
      implements Serializable {
    RowCursor open() {
      if (shardPosition < 0) {
        return split.open();
      }
      List<RuledCursor.Cell> cells =
          new ArrayList<>(IntStream.range(0, width).mapToObj(RuledCursor.Cell::copied).toList());
      cells.add(shardPosition, RuledCursor.Cell.constant(shard));
      return new RuledCursor(split.open(), cells);
    }
  }

  /** The cursor ends with the current task. */
  public RowCursor open() {
    RowCursor rows =
        pieces.size() == 1
            ? pieces.get(0).open()
            : new Chain(pieces.stream().map(Piece::open).toList());
    return TaskWatch.guard(rowsPerSecond == 0 ? rows : new PacedCursor(rows, rowsPerSecond));
  }

  /** A split's cursor connects at its first row, and gives the connection back after its last. */
  private static final class Chain implements RowCursor {
    private final List<RowCursor> cursors;
    private int current;

    Chain(List<RowCursor> cursors) {
      this.cursors = cursors;
    }

    @Override
    public boolean next() {
      while (current < cursors.size() && !cursors.get(current).next()) {
        current++;
      }
      return current < cursors.size();
    }

    @Override
    public StructLike row() {
      return cursors.get(current).row();
    }

    @Override
    public long invalidValues() {
      return cursors.stream().mapToLong(RowCursor::invalidValues).sum();
    }

    @Override
    public void abort() {
      cursors.forEach(RowCursor::abort);
    }

    @Override
    public void close() {
      cursors.forEach(RowCursor::close);
    }
  }
}
