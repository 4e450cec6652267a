package io.icelift.lake.write;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.LakeFailures;
import io.icelift.lake.row.RowScope;
import io.icelift.load.Columns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PartitionUtil;

/** Reads the live rows of a target's data files, with their positions. */
public final class TargetRows {
  private TargetRows() {}

  /** The data files that may hold rows of which the filter is true. */
  public static List<FileScanTask> plan(Table table, Expression filter) {
    return plan(table.newScan().filter(filter));
  }

  public static List<FileScanTask> plan(TableScan scan) {
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      tasks.forEach(files::add);
    } catch (IOException | RuntimeException e) {
      throw LakeFailures.of("list the files of " + scan.table().name(), e);
    }
    return files;
  }

  /**
   * Rows with these columns, reused from one to the next. Row groups that the plan's filter rules
   * out are skipped; single rows are not.
   */
  public static CloseableIterable<StructLike> read(Table table, FileScanTask task, Schema columns) {
    if (task.file().format() != FileFormat.PARQUET) {
      throw new IceliftException(
          Fault.EXTERNAL,
          table.name()
              + " has "
              + task.file().format()
              + " files, and only Parquet can be matched against. Rewrite them as Parquet, or run with --full-refresh.");
    }
    Schema positioned = TypeUtil.join(columns, new Schema(MetadataColumns.ROW_POSITION));
    DeleteFilter<StructLike> deletes = new Deletes(table, task, positioned);
    Schema read = deletes.requiredSchema();
    Map<Integer, ?> constants = PartitionUtil.constantsMap(task);
    Parquet.ReadBuilder reader =
        Parquet.read(table.io().newInputFile(task.file()))
            .project(read)
            .createReaderFunc(fileSchema -> InternalReader.create(read, fileSchema, constants))
            .filter(task.residual())
            .reuseContainers();
    String nameMapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (nameMapping != null) {
      reader.withNameMapping(NameMappingParser.fromJson(nameMapping));
    }
    return deletes.filter(reader.build());
  }

  /** Where in its file a row stands that was read with these columns. */
  public static long position(StructLike row, Schema columns) {
    return row.get(columns.columns().size(), Long.class);
  }

  /** The positions of a file's live rows that are in scope. */
  public static long[] inScope(Destination destination, FileScanTask task, RowScope scope) {
    Schema columns = Columns.project(destination.columns(), scope.columns());
    Predicate<StructLike> tester = scope.tester(columns);
    LongStream.Builder positions = LongStream.builder();
    try (CloseableIterable<StructLike> rows = read(destination.table(), task, columns)) {
      for (StructLike row : rows) {
        if (tester.test(row)) {
          positions.add(position(row, columns));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return positions.build().toArray();
  }

  private static final class Deletes extends DeleteFilter<StructLike> {
    private final FileIO io;

    Deletes(Table table, FileScanTask task, Schema columns) {
      super(task.file().location(), task.deletes(), table.schema(), columns);
      this.io = table.io();
    }

    @Override
    protected StructLike asStructLike(StructLike row) {
      return row;
    }

    @Override
    protected InputFile getInputFile(String location) {
      return io.newInputFile(location);
    }

    @Override
    protected InputFile loadInputFile(DeleteFile file) {
      return io.newInputFile(file);
    }
  }
}
