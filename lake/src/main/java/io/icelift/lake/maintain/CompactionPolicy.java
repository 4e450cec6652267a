package io.icelift.lake.maintain;

import static java.util.Objects.requireNonNullElse;

import io.icelift.lake.write.Destination;
import io.icelift.lake.write.RowDeleter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.BinPacking;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Which files are worth rewriting.
 *
 * @param smallBytes files under this size may be merged
 * @param leastFiles how many small files of one partition it takes
 * @param deletedShare the part of a file's rows that must be deleted for it to be rewritten anyway
 * @param leastDeleted and how many rows that must be
 * @param mostBytes how much to rewrite at one go
 */
public record CompactionPolicy(
    long targetBytes,
    long smallBytes,
    int leastFiles,
    double deletedShare,
    long leastDeleted,
    long mostBytes) {
  /** A data file with this many delete files, as other writers leave them, is rewritten. */
  public static final int MOST_DELETE_FILES = 5;

  // Below this, opening a file costs more than its bytes do.
  private static final long LEAST_WEIGHT = 256 << 10;

  static CompactionPolicy forAging(TableMetadata table) {
    long target = targetBytes(table);
    return new CompactionPolicy(target, target / 2, 3, 0.1, 1, Long.MAX_VALUE);
  }

  /** Only what would slow the next loads down, and no more than is in proportion to this one. */
  static CompactionPolicy forLoad(TableMetadata table, long bytesLoaded) {
    long target = targetBytes(table);
    return new CompactionPolicy(
        target,
        Math.min(8 << 20, target / 2),
        10,
        0.3,
        1000,
        Math.max(512L << 20, 10 * bytesLoaded));
  }

  /** False if a snapshot's totals show that listing its files would find little or nothing. */
  boolean mayApplyTo(Snapshot snapshot) {
    ToLongFunction<String> total = key -> PropertyUtil.propertyAsLong(snapshot.summary(), key, 0);
    long deleted = total.applyAsLong(SnapshotSummary.TOTAL_POS_DELETES_PROP);
    return total.applyAsLong(SnapshotSummary.TOTAL_DATA_FILES_PROP) >= leastFiles
        || total.applyAsLong(SnapshotSummary.TOTAL_DELETE_FILES_PROP) >= leastFiles
        || isWorn(deleted, total.applyAsLong(SnapshotSummary.TOTAL_RECORDS_PROP) - deleted);
  }

  /**
   * Sets of files, each to be rewritten by one task. Those that gain most for their size come
   * first.
   */
  List<List<FileScanTask>> groups(Iterable<FileScanTask> files) {
    // An append tells its own rows from other sub-tasks' by the owner in their files' names.
    Map<List<Object>, List<FileScanTask>> alike = new LinkedHashMap<>();
    for (FileScanTask file : files) {
      if (isWorn(file) || liveBytes(file) < smallBytes) {
        alike
            .computeIfAbsent(
                List.of(
                    file.spec().specId(),
                    file.spec().partitionToPath(file.partition()),
                    Destination.ownerOf(file.file())),
                key -> new ArrayList<>())
            .add(file);
      }
    }
    List<List<FileScanTask>> groups = new ArrayList<>();
    for (List<FileScanTask> candidates : alike.values()) {
      new BinPacking.ListPacker<FileScanTask>(targetBytes, 1, false)
          .pack(chosen(candidates), CompactionPolicy::liveBytes).stream()
              .filter(group -> group.size() > 1 || isWorn(group.get(0)))
              .forEach(groups::add);
    }
    groups.sort(Comparator.comparingLong(group -> bytes(group) / group.size()));
    int taken = 0;
    for (long total = 0; taken < groups.size() && total < mostBytes; taken++) {
      total += bytes(groups.get(taken));
    }
    return groups.subList(0, taken);
  }

  static long bytes(List<FileScanTask> files) {
    return files.stream().mapToLong(FileScanTask::length).sum();
  }

  /**
   * A small file is merged only with at least its own size in smaller ones, so a row is rewritten a
   * few times in its life, and not once for every few loads.
   */
  private List<FileScanTask> chosen(List<FileScanTask> candidates) {
    candidates.sort(Comparator.comparingLong(CompactionPolicy::liveBytes));
    int merged = 0;
    long smaller = 0;
    for (int i = 0; i < candidates.size() && liveBytes(candidates.get(i)) < smallBytes; i++) {
      long weight = Math.max(LEAST_WEIGHT, liveBytes(candidates.get(i)));
      if (weight <= smaller && i + 1 >= leastFiles) {
        merged = i + 1;
      }
      smaller += weight;
    }
    return Stream.concat(
            candidates.stream().limit(merged),
            candidates.stream().skip(merged).filter(this::isWorn))
        .sorted(
            Comparator.comparing(file -> requireNonNullElse(file.file().dataSequenceNumber(), 0L)))
        .toList();
  }

  private boolean isWorn(FileScanTask file) {
    long rows = file.file().recordCount();
    return file.deletes().size() >= MOST_DELETE_FILES
        || isWorn(rows - RowDeleter.liveRows(file), rows);
  }

  private boolean isWorn(long deleted, long rows) {
    return deleted >= leastDeleted && deleted >= deletedShare * rows;
  }

  private static long liveBytes(FileScanTask file) {
    return (long)
        ((double) file.length()
            * RowDeleter.liveRows(file)
            / Math.max(1, file.file().recordCount()));
  }

  private static long targetBytes(TableMetadata table) {
    return table.propertyAsLong(
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }
}
