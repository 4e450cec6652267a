package io.icelift.lake.maintain;

import io.icelift.engine.WritePermit;
import io.icelift.lake.MaintainedTable;
import io.icelift.maintain.MaintenanceResult;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsBulkOperations;

/** A file in storage. */
record StoredFile(String location, long bytes) implements Serializable {

  /** Deletes files, unless this is a dry run, and tells which. */
  static MaintenanceResult delete(
      List<StoredFile> files,
      MaintainedTable table,
      Workers workers,
      WritePermit permit,
      MaintenanceResult.Action action,
      long snapshots) {
    List<String> locations = files.stream().map(StoredFile::location).toList();
    if (!permit.dryRun() && !files.isEmpty()) {
      permit.check().run();
      workers.inBatches(locations, location -> 0, deleting(table.table().io()));
    }
    return new MaintenanceResult(
        table.name().toString(),
        action,
        permit.dryRun(),
        0,
        snapshots,
        files.size(),
        files.stream().mapToLong(StoredFile::bytes).sum(),
        0,
        0,
        locations,
        null);
  }

  private static Workers.Work<List<String>, Boolean> deleting(FileIO io) {
    return batch -> {
      if (io instanceof SupportsBulkOperations bulk) {
        bulk.deleteFiles(batch);
      } else {
        batch.forEach(io::deleteFile);
      }
      return true;
    };
  }
}
