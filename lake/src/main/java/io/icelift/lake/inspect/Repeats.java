package io.icelift.lake.inspect;

import io.icelift.engine.Prospect;
import io.icelift.engine.Sample;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.Row;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.ShownCells;
import io.icelift.load.Columns;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * The steps of finding values that several rows have. Hashes that all differ prove that there are
 * none. Only if some are equal are the rows read again, to confirm and show them.
 */
public record Repeats(Schema columns) implements Serializable {
  private static final int MOST_CONFIRMED = 1000;

  /** How many hashes repeat, and some of them, in order. */
  public record Suspects(long count, List<Long> some) implements Serializable {
    public static Suspects in(long[] sorted) {
      List<Long> some = new ArrayList<>();
      long count = 0;
      for (int i = 1; i < sorted.length; i++) {
        if (sorted[i] == sorted[i - 1] && (i == 1 || sorted[i] != sorted[i - 2])) {
          if (++count <= MOST_CONFIRMED) {
            some.add(sorted[i]);
          }
        }
      }
      return new Suspects(count, some);
    }

    public static Suspects sum(List<Suspects> parts) {
      return new Suspects(
          parts.stream().mapToLong(Suspects::count).sum(),
          parts.stream()
              .flatMap(part -> part.some().stream())
              .limit(MOST_CONFIRMED)
              .sorted()
              .toList());
    }
  }

  /** Packed values, and how many rows have them. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Counted(byte[] values, long rows) implements Serializable {}

  /** For one thread. Gives null for a row with a NULL, which equals nothing. */
  public Function<StructLike, @Nullable Bytes> packer() {
    RowCodec codec = codec();
    Bytes packed = new Bytes();
    int width = columns.columns().size();
    return row -> {
      for (int i = 0; i < width; i++) {
        if (row.get(i, Object.class) == null) {
          return null;
        }
      }
      return codec.write(row, packed.clear());
    };
  }

  public List<Counted> count(RowPart part, Suspects suspects) {
    long[] hashes = suspects.some().stream().mapToLong(Long::longValue).toArray();
    Function<StructLike, @Nullable Bytes> packer = packer();
    Map<ByteBuffer, Long> counts = new HashMap<>();
    part.visit(
        columns,
        row -> {
          Bytes values = packer.apply(row);
          if (values != null && Arrays.binarySearch(hashes, values.hash()) >= 0) {
            counts.merge(ByteBuffer.wrap(values.toArray()), 1L, Long::sum);
          }
          return true;
        });
    List<Counted> counted = new ArrayList<>();
    counts.forEach(
        (values, rows) -> counted.add(new Counted(ByteBuffers.toByteArray(values), rows)));
    return counted;
  }

  public Prospect.Finding confirm(Suspects suspects, List<List<Counted>> parts) {
    Map<ByteBuffer, Long> counts = new TreeMap<>();
    parts.forEach(
        part ->
            part.forEach(it -> counts.merge(ByteBuffer.wrap(it.values()), it.rows(), Long::sum)));
    counts.values().removeIf(rows -> rows < 2);
    List<List<@Nullable Object>> shown = new ArrayList<>();
    counts.entrySet().stream()
        .limit(Prospect.ROWS_SHOWN)
        .forEach(
            entry -> {
              StructLike row =
                  codec().read(entry.getKey().duplicate(), new Row(columns.columns().size()));
              List<@Nullable Object> cells = new ArrayList<>(ShownCells.of(row, columns));
              cells.add(entry.getValue());
              shown.add(cells);
            });
    return new Prospect.Finding(
        suspects.count() - suspects.some().size() + counts.size(),
        new Sample(
            Stream.concat(Columns.names(columns).stream(), Stream.of("rows")).toList(), shown));
  }

  private RowCodec codec() {
    return new RowCodec(columns, Columns.names(columns));
  }
}
