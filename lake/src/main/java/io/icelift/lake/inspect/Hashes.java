package io.icelift.lake.inspect;

import io.icelift.lake.row.Block;
import io.icelift.lake.row.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Brings equal hashes together, at eight bytes a row. */
public final class Hashes {
  private static final long HASHES_PER_PART = 2_000_000;
  private static final int HASHES_PER_BATCH = 1 << 18;

  private Hashes() {}

  /** Into how many parts so many must be cut for each to be sorted in memory. */
  public static int partsFor(long hashes) {
    return Math.toIntExact(1 + hashes / HASHES_PER_PART);
  }

  /** Shares hashes out by their upper halves, a batch at a time. */
  public static Iterator<Block> inBlocks(Iterator<Long> hashes, int parts) {
    return new Iterator<>() {
      private Iterator<Block> batch = List.<Block>of().iterator();

      @Override
      public boolean hasNext() {
        return batch.hasNext() || hashes.hasNext();
      }

      @Override
      public Block next() {
        if (!batch.hasNext()) {
          batch = nextBatch(hashes, parts);
        }
        return batch.next();
      }
    };
  }

  public static long[] sorted(Iterator<Block> blocks) {
    LongStream.Builder all = LongStream.builder();
    blocks.forEachRemaining(
        block -> {
          for (ByteBuffer bytes = ByteBuffer.wrap(block.bytes()); bytes.hasRemaining(); ) {
            all.add(bytes.getLong());
          }
        });
    long[] hashes = all.build().toArray();
    Arrays.sort(hashes);
    return hashes;
  }

  private static Iterator<Block> nextBatch(Iterator<Long> hashes, int parts) {
    List<Bytes> byPart = Stream.generate(Bytes::new).limit(parts).toList();
    for (int i = 0; i < HASHES_PER_BATCH && hashes.hasNext(); i++) {
      long hash = hashes.next();
      byPart.get((int) ((hash >>> Integer.SIZE) % parts)).putLong(hash);
    }
    return IntStream.range(0, parts)
        .filter(part -> byPart.get(part).size() > 0)
        .mapToObj(part -> new Block(part, byPart.get(part).toArray()))
        .iterator();
  }
}
