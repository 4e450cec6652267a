package io.icelift.spark;

import io.icelift.lake.write.Delta;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.TaskFiles;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.iceberg.CatalogUtil;
import org.apache.spark.util.CollectionAccumulator;

/** Knows every file that a load's tasks have finished, so that unpublished ones can be deleted. */
record StagedFiles(Destination destination, CollectionAccumulator<String> finished)
    implements Serializable {

  /** In a task: does work that writes files, and takes them back unless the task gets through. */
  Delta write(Function<TaskFiles, Delta> work) {
    Attempt attempt = Attempt.current();
    TaskFiles files = new TaskFiles(destination, attempt.partition(), attempt.id());
    AtomicBoolean done = new AtomicBoolean();
    var unused =
        TaskWatch.atEnd(
            () -> {
              if (!done.get() || attempt.isKilled()) {
                // Or the file system would refuse.
                Thread.interrupted();
                files.discard();
              }
            });
    Delta delta = work.apply(files);
    attempt.stopIfKilled();
    delta.newFiles().forEach(finished::add);
    done.set(true);
    return delta;
  }

  /** On the driver: deletes the files of all finished tasks but these. */
  void discardAllBut(Set<String> kept) {
    List<String> unwanted = finished.value().stream().filter(file -> !kept.contains(file)).toList();
    finished.reset();
    kept.forEach(finished::add);
    if (!unwanted.isEmpty()) {
      CatalogUtil.deleteFiles(destination.table().io(), unwanted, "staged");
    }
  }
}
