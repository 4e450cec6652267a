package io.icelift.cli.output;

import io.icelift.run.RunListener;
import io.icelift.server.launch.SubmittedRuns;
import io.icelift.store.RunDetail;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Shows a run that goes on elsewhere as if it were here, from readings of its history. */
public final class RelayedProgress implements SubmittedRuns.Observer, AutoCloseable {
  private final Console console;
  private final Progress progress;
  private final Set<List<Object>> told = new HashSet<>();

  public RelayedProgress(Console console) {
    this.console = console;
    this.progress = Progress.on(console);
  }

  @Override
  public synchronized void application(String id) {
    if (isNews(id)) {
      console.adopt(id);
      progress.notice("Submitted as " + id + ".");
    }
  }

  @Override
  public synchronized void run(RunDetail detail) {
    RunRow run = detail.run();
    if (isNews(run.runId())) {
      progress.runStarted(
          new RunListener.Start(
              run.runId(),
              run.mainCode(),
              run.configVersion(),
              run.bizDate(),
              detail.subTasks().stream().map(SubRunRow::subCode).toList(),
              run.resumes()));
    }
    for (SubRunRow sub : detail.subTasks()) {
      if (sub.startedAt() != null && isNews(run.runId(), sub.step(), "started")) {
        progress.subTaskStarted(sub.subCode());
      }
      if (sub.status() != Status.PENDING
          && sub.status() != Status.RUNNING
          && isNews(run.runId(), sub.step(), "finished")) {
        progress.finished(sub);
      }
    }
  }

  @Override
  public void close() {
    progress.close();
  }

  private boolean isNews(Object... event) {
    return told.add(List.of(event));
  }
}
