package io.icelift.lake.maintain;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.BinPacking;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Where the work on one table's files is done: on this thread if there is little, else on an
 * engine.
 */
public final class Workers {
  /** Reading or deleting any file costs about as much as reading this many bytes of one. */
  static final long BYTES_PER_FILE = 128 << 10;

  public interface Work<A, B> extends Function<A, B>, Serializable {}

  public interface Cluster {
    /** One task for each item. The results are in the items' order. */
    <A, B> List<B> map(List<A> items, Work<A, B> work);
  }

  private final Cluster cluster;
  private final long batchBytes;

  public Workers(Table table, Cluster cluster) {
    this.cluster = cluster;
    this.batchBytes =
        Math.max(
            1,
            PropertyUtil.propertyAsLong(
                    table.properties(),
                    TableProperties.SPLIT_SIZE,
                    TableProperties.SPLIT_SIZE_DEFAULT)
                / 4);
  }

  /** Whether so many files would be worked on right here. */
  boolean isLittle(int files) {
    return files * BYTES_PER_FILE <= batchBytes;
  }

  /** A result for each batch of the items. */
  <A, B> List<B> inBatches(List<A> items, ToLongFunction<A> bytes, Work<List<A>, B> work) {
    List<List<A>> batches =
        new BinPacking.ListPacker<A>(batchBytes, 1, false)
            .pack(items, item -> bytes.applyAsLong(item) + BYTES_PER_FILE);
    return batches.size() <= 1 ? batches.stream().map(work).toList() : cluster.map(batches, work);
  }
}
