package io.icelift.spark;

import io.icelift.lake.write.Delta;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.TaskFiles;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.CatalogUtil;
import org.apache.spark.util.CollectionAccumulator;

/** Knows every file that a load's tasks have finished, so that unpublished ones can be deleted. */
record StagedFiles(Destination destination, CollectionAccumulator<String> finished)
    implements Serializable {

  /** One task's files, which are taken back unless it finishes them. */
  static final class Writing {
    private final Attempt attempt = Attempt.current();
    private final CollectionAccumulator<String> finished;
    private final TaskFiles files;
    private volatile boolean done;

    private Writing(StagedFiles load) {
      this.finished = load.finished;
      this.files = new TaskFiles(load.destination, attempt.partition(), attempt.id());
    }

    TaskFiles files() {
      return files;
    }

    Delta finish(Delta written) {
      attempt.stopIfKilled();
      written.newFiles().forEach(finished::add);
      done = true;
      return written;
    }

    private void discardUnlessDone() {
      if (!done || attempt.isKilled()) {
        // Or the file system would refuse.
        Thread.interrupted();
        files.discard();
      }
    }
  }

  /** In a task. */
  Writing begin() {
    Writing writing = new Writing(this);
    var unused = TaskWatch.atEnd(writing::discardUnlessDone);
    return writing;
  }

  /** In a task: work that gives nothing but its files. */
  Delta write(Function<TaskFiles, Delta> work) {
    Writing writing = begin();
    return writing.finish(work.apply(writing.files()));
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
