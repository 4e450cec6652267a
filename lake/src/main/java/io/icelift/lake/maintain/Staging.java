package io.icelift.lake.maintain;

import io.icelift.lake.MaintainedTable;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.TaskFiles;
import io.icelift.maintain.MaintenanceResult;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Table;

/** Writes maintenance's files, and takes back those of work that fails. */
final class Staging {
  private Staging() {}

  /** Each call names its files afresh, so that two attempts at one task never meet. */
  static Delta write(Table table, String owner, Function<TaskFiles, Delta> work) {
    TaskFiles files =
        new TaskFiles(
            new Destination(table, table.schema(), UUID.randomUUID().toString(), owner), 0, 0);
    try {
      return work.apply(files);
    } catch (RuntimeException e) {
      files.discard();
      throw e;
    }
  }

  static long bytes(List<? extends ContentFile<?>> files) {
    return files.stream().mapToLong(ContentFile::fileSizeInBytes).sum();
  }

  /** The result of an operation whose effect on the table's files is this delta. */
  static MaintenanceResult result(
      MaintainedTable table,
      MaintenanceResult.Action action,
      boolean dryRun,
      long rows,
      Delta delta) {
    return new MaintenanceResult(
        table.name().toString(),
        action,
        dryRun,
        rows,
        0,
        delta.removedData().size() + delta.removedDeletes().size(),
        bytes(delta.removedData()) + bytes(delta.removedDeletes()),
        delta.newFiles().size(),
        bytes(delta.addedData()) + bytes(delta.addedDeletes()),
        Stream.<ContentFile<?>>concat(delta.removedData().stream(), delta.removedDeletes().stream())
            .map(ContentFile::location)
            .toList(),
        null);
  }
}
