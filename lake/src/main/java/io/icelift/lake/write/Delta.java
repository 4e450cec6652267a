package io.icelift.lake.write;

import static java.util.stream.Collectors.toSet;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/**
 * The files that a piece of work adds to a table and takes from it.
 *
 * @param referencedData the data files that the added deletes point into
 */
public record Delta(
    List<DataFile> addedData,
    List<DeleteFile> addedDeletes,
    List<DataFile> removedData,
    List<DeleteFile> removedDeletes,
    List<String> referencedData,
    long rowsDeleted)
    implements Serializable {
  public static final Delta EMPTY = adding(List.of());

  public static Delta adding(List<DataFile> files) {
    return new Delta(List.copyOf(files), List.of(), List.of(), List.of(), List.of(), 0);
  }

  public static Delta sum(List<Delta> parts) {
    return new Delta(
        all(parts, Delta::addedData),
        all(parts, Delta::addedDeletes),
        all(parts, Delta::removedData),
        all(parts, Delta::removedDeletes),
        all(parts, Delta::referencedData),
        parts.stream().mapToLong(Delta::rowsDeleted).sum());
  }

  public boolean isEmpty() {
    return addedData.isEmpty() && addedDeletes.isEmpty() && removedData.isEmpty();
  }

  public long rowsWritten() {
    return addedData.stream().mapToLong(DataFile::recordCount).sum();
  }

  /** The files that were written for this delta. */
  public Set<String> newFiles() {
    return Stream.concat(
            addedData.stream().map(DataFile::location),
            addedDeletes.stream().map(DeleteFile::location))
        .collect(toSet());
  }

  private static <T> List<T> all(List<Delta> parts, Function<Delta, List<T>> list) {
    return parts.stream().flatMap(part -> list.apply(part).stream()).toList();
  }
}
