package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;

import io.icelift.lake.row.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Groups packed rows, in memory while they are few and in a temporary file beyond that. */
final class Spool<K> implements AutoCloseable {
  private static final int MOST_BYTES_IN_MEMORY = 32 << 20;

  private final Map<K, Group> groups = new LinkedHashMap<>();
  private final ScratchBytes file = new ScratchBytes();
  private long bytesInMemory;

  private static final class Group {
    private final List<Supplier<byte[]>> spilled = new ArrayList<>();
    private Bytes rows = new Bytes();
  }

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
    group.spilled.forEach(rows -> reader.accept(ByteBuffer.wrap(rows.get())));
    reader.accept(ByteBuffer.wrap(group.rows.array(), 0, group.rows.size()));
  }

  @Override
  public void close() {
    file.close();
  }

  private void spill() {
    for (Group group : groups.values()) {
      if (group.rows.size() > 0) {
        group.spilled.add(file.store(group.rows.array(), group.rows.size()));
        group.rows = new Bytes();
      }
    }
    bytesInMemory = 0;
  }
}
