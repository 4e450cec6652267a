package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;

import io.icelift.lake.row.Bytes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.relocated.com.google.common.collect.Iterators;

/** Groups packed rows, in memory while they are few and in a temporary file beyond that. */
final class Spool<K> implements AutoCloseable {
  private static final int MOST_BYTES_IN_MEMORY = 32 << 20;
  private static final int LONGEST_RUN = 1 << 20;

  private final Map<K, Group> groups = new LinkedHashMap<>();
  private final ScratchBytes file = new ScratchBytes();
  private long bytesInMemory;

  private static final class Group {
    private final List<Supplier<byte[]>> spilled = new ArrayList<>();
    private final long first;
    private long last;
    private long size;
    private Bytes rows = new Bytes();

    Group(long first) {
      this.first = first;
    }
  }

  /**
   * Takes a key that is reused, and how to copy it.
   *
   * @param position how many rows have come before, to this spool or not
   */
  void add(K key, UnaryOperator<K> copy, Bytes rows, long position) {
    Group group = groups.get(key);
    if (group == null) {
      group = new Group(position);
      groups.put(copy.apply(key), group);
    }
    group.rows.put(rows);
    group.last = position;
    group.size += rows.size();
    bytesInMemory += rows.size();
    if (group.rows.size() > LONGEST_RUN) {
      spill(group);
    } else if (bytesInMemory > MOST_BYTES_IN_MEMORY) {
      groups.values().forEach(this::spill);
    }
  }

  List<K> groups() {
    return List.copyOf(groups.keySet());
  }

  long bytes(K key) {
    return requireNonNull(groups.get(key)).size;
  }

  /** How far apart a group's first and last rows came. */
  long span(K key) {
    Group group = requireNonNull(groups.get(key));
    return group.last - group.first;
  }

  /** Takes a group out: runs of whole rows, in the order they came, until the spool is closed. */
  Iterator<byte[]> remove(K key) {
    Group group = requireNonNull(groups.remove(key));
    if (group.rows.size() > 0) {
      group.spilled.add(group.rows::toArray);
    }
    return Iterators.transform(group.spilled.iterator(), Supplier::get);
  }

  @Override
  public void close() {
    file.close();
  }

  private void spill(Group group) {
    if (group.rows.size() > 0) {
      group.spilled.add(file.store(group.rows.array(), group.rows.size()));
      bytesInMemory -= group.rows.size();
      group.rows = new Bytes();
    }
  }
}
