package io.icelift.lake.merge;

import io.icelift.lake.row.Block;
import io.icelift.lake.row.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A stream of entries. */
public abstract class Entries implements AutoCloseable {
  private static final int BYTES_FOR_ALL_BLOCKS = 16 << 20;
  private static final int LARGEST_BLOCK = 1 << 20;

  Entries() {}

  /** The entries of these blocks. They stay valid. */
  public static Entries of(Iterator<byte[]> blocks) {
    return new Entries() {
      private ByteBuffer block = ByteBuffer.allocate(0);

      @Override
      @Nullable Entry next() {
        while (!block.hasRemaining()) {
          if (!blocks.hasNext()) {
            return null;
          }
          block = ByteBuffer.wrap(blocks.next());
        }
        int end = block.getInt() + block.position();
        Entry entry = new Entry(block.array(), block.position(), end);
        block.position(end);
        return entry;
      }
    };
  }

  /** Null at the end. Unless a subclass says otherwise, valid only until the next call. */
  abstract @Nullable Entry next();

  /** Those that pass a test, which sees each in turn. */
  Entries filter(Predicate<Entry> test) {
    return new Entries() {
      @Override
      @Nullable Entry next() {
        Entry entry = Entries.this.next();
        while (entry != null && !test.test(entry)) {
          entry = Entries.this.next();
        }
        return entry;
      }
    };
  }

  /** Packs the entries into blocks, so that all entries of one key get the same part. */
  public Iterator<Block> inBlocks(int parts) {
    int blockSize = Math.min(LARGEST_BLOCK, BYTES_FOR_ALL_BLOCKS / parts);
    return new Iterator<>() {
      private final Map<Integer, Bytes> open = new HashMap<>();
      private final Deque<Block> full = new ArrayDeque<>();
      private boolean ended;

      @Override
      public boolean hasNext() {
        while (full.isEmpty() && !ended) {
          pack(Entries.this.next());
        }
        return !full.isEmpty();
      }

      @Override
      public Block next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return full.remove();
      }

      private void pack(@Nullable Entry entry) {
        if (entry == null) {
          ended = true;
          open.forEach((part, bytes) -> full.add(new Block(part, bytes.toArray())));
          return;
        }
        // The hash's other half places the entry in a map.
        int part = (int) ((entry.keyHash() >>> 32) % parts);
        Bytes bytes = open.computeIfAbsent(part, unused -> new Bytes());
        entry.appendTo(bytes);
        if (bytes.size() >= blockSize) {
          full.add(new Block(part, bytes.toArray()));
          open.remove(part);
        }
      }
    };
  }

  @Override
  public void close() {}
}
