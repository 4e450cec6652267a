package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;

import io.icelift.lake.row.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Groups packed rows, in memory while they are few and in a temporary file beyond that. */
final class Spool<K> implements AutoCloseable {
  private static final int MOST_BYTES_IN_MEMORY = 32 << 20;

  private final Map<K, Group> groups = new LinkedHashMap<>();
  private long bytesInMemory;
  private @Nullable FileChannel file;

  private static final class Group {
    private final List<Extent> spilled = new ArrayList<>();
    private Bytes rows = new Bytes();
  }

  private record Extent(long offset, int length) {}

  /** Takes a key that is reused, and how to copy it. */
  void add(K key, UnaryOperator<K> copy, Bytes row) {
    Group group = groups.get(key);
    if (group == null) {
      group = new Group();
      groups.put(copy.apply(key), group);
    }
    group.rows.put(row);
    bytesInMemory += row.size();
    if (bytesInMemory > MOST_BYTES_IN_MEMORY) {
      spill();
    }
  }

  List<K> groups() {
    return List.copyOf(groups.keySet());
  }

  /** Hands over a group's rows in the order they came, as runs of whole rows. */
  void drain(K key, Consumer<ByteBuffer> reader) {
    Group group = requireNonNull(groups.remove(key));
    try {
      for (Extent extent : group.spilled) {
        ByteBuffer rows = ByteBuffer.allocate(extent.length());
        while (rows.hasRemaining()) {
          if (requireNonNull(file).read(rows, extent.offset() + rows.position()) < 0) {
            throw new EOFException("A temporary file was cut short");
          }
        }
        reader.accept(rows.flip());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    reader.accept(ByteBuffer.wrap(group.rows.array(), 0, group.rows.size()));
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void spill() {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("icelift", ".rows"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      for (Group group : groups.values()) {
        if (group.rows.size() > 0) {
          group.spilled.add(new Extent(file.position(), group.rows.size()));
          ByteBuffer rows = ByteBuffer.wrap(group.rows.array(), 0, group.rows.size());
          while (rows.hasRemaining()) {
            file.write(rows);
          }
          group.rows = new Bytes();
        }
      }
      bytesInMemory = 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
