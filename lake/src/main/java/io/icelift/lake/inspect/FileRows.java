package io.icelift.lake.inspect;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.icelift.lake.write.Delta;
import io.icelift.lake.write.RowDeleter;
import io.icelift.lake.write.TargetRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;

/** A table's rows as they would be with a delta, which is not committed for it. */
public final class FileRows implements RowSet {
  private static final ResidualEvaluator ALL_ROWS =
      ResidualEvaluator.unpartitioned(Expressions.alwaysTrue());

  private final Table table;
  private final Delta delta;
  private final boolean replacesAll;
  private final Function<List<FileScanTask>, List<List<FileScanTask>>> grouping;
  private final String schemaJson;
  private final Set<String> removed;
  private final Map<String, DeleteFile> newDeletes;

  private record Files(Table table, List<FileScanTask> files) implements RowPart {
    @Override
    public CloseableIterable<StructLike> read(Schema columns) {
      Iterable<CloseableIterable<StructLike>> each =
          () -> files.stream().map(file -> TargetRows.read(table, file, columns)).iterator();
      return CloseableIterable.concat(each);
    }
  }

  /**
   * @param replacesAll whether every old row goes, though the delta does not list them
   * @param grouping shares files out among tasks
   */
  public FileRows(
      Table table,
      Delta delta,
      boolean replacesAll,
      Function<List<FileScanTask>, List<List<FileScanTask>>> grouping) {
    this.table = table;
    this.delta = delta;
    this.replacesAll = replacesAll;
    this.grouping = grouping;
    this.schemaJson = SchemaParser.toJson(table.schema());
    this.removed = delta.removedData().stream().map(DataFile::location).collect(toSet());
    this.newDeletes =
        delta.addedDeletes().stream()
            .collect(toMap(ContentFileUtil::referencedDataFileLocation, Function.identity()));
  }

  @Override
  public List<RowPart> parts(Expression filter) {
    return inParts(files(table.newScan().filter(filter)));
  }

  @Override
  public long rows(ToLongFunction<List<RowPart>> counting) {
    List<FileScanTask> files = files(table.newScan());
    return files.stream().filter(RowDeleter::knowsLiveRows).mapToLong(RowDeleter::liveRows).sum()
        + counting.applyAsLong(
            inParts(files.stream().filter(file -> !RowDeleter.knowsLiveRows(file)).toList()));
  }

  @Override
  public OptionalLong largeValue(NestedField column, long atMost) {
    return files(table.newScan().includeColumnStats(List.of(column.name()))).stream()
        .filter(task -> task.deletes().isEmpty() && task.file().upperBounds() != null)
        .map(task -> task.file().upperBounds().get(column.fieldId()))
        .filter(Objects::nonNull)
        .mapToLong(bound -> Conversions.<Number>fromByteBuffer(column.type(), bound).longValue())
        .filter(value -> value <= atMost)
        .max();
  }

  private List<RowPart> inParts(List<FileScanTask> files) {
    return grouping.apply(files).stream()
        .<RowPart>map(some -> new Files(table, List.copyOf(some)))
        .toList();
  }

  private List<FileScanTask> files(TableScan scan) {
    List<FileScanTask> files = new ArrayList<>();
    InclusiveMetricsEvaluator mayMatch =
        new InclusiveMetricsEvaluator(table.schema(), scan.filter());
    delta.addedData().stream()
        .filter(mayMatch::eval)
        .forEach(file -> files.add(task(file, Stream.empty())));
    if (!replacesAll) {
      TargetRows.plan(scan).stream()
          .filter(old -> !removed.contains(old.file().location()))
          .forEach(old -> files.add(task(old.file(), deletesOf(old))));
    }
    return files;
  }

  /** A new delete file has taken over the file's own; a deletion vector, all position deletes. */
  private Stream<DeleteFile> deletesOf(FileScanTask old) {
    DeleteFile added = newDeletes.get(old.file().location());
    if (added == null) {
      return old.deletes().stream();
    }
    return Stream.concat(
        Stream.of(added),
        old.deletes().stream()
            .filter(
                earlier ->
                    earlier.content() != FileContent.POSITION_DELETES
                        || !(ContentFileUtil.isDV(added)
                            || ContentFileUtil.isFileScoped(earlier))));
  }

  private FileScanTask task(DataFile file, Stream<DeleteFile> deletes) {
    return new BaseFileScanTask(
        file,
        deletes.toArray(DeleteFile[]::new),
        schemaJson,
        PartitionSpecParser.toJson(table.specs().get(file.specId())),
        ALL_ROWS);
  }
}
