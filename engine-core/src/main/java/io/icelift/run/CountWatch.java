package io.icelift.run;

import io.icelift.check.UsualCounts;
import io.icelift.engine.Threads;
import io.icelift.store.PastLoad;
import io.icelift.store.RunHistory;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Warns of a run's unusual row counts. It reads the history once, while the first load starts. */
final class CountWatch {
  private final RunRow run;
  private final CompletableFuture<UsualCounts> usual;

  CountWatch(RunHistory history, RunRow run, Events events) {
    this.run = run;
    this.usual =
        run.runNumber() <= UsualCounts.FEWEST_LOADS || run.dryRun()
            ? CompletableFuture.completedFuture(new UsualCounts(List.of()))
            : CompletableFuture.supplyAsync(
                    () -> new UsualCounts(history.loadsBefore(run, UsualCounts.RUNS)),
                    work -> Threads.start("icelift-usual-counts", work))
                .exceptionally(
                    failure -> {
                      events.notice(
                          "Row counts are not compared with earlier runs. "
                              + Failures.describe(failure));
                      return new UsualCounts(List.of());
                    });
  }

  SubTaskResult judged(SubTaskResult result) {
    if (result.status() != Status.SUCCEEDED || result.loads().isEmpty()) {
      return result;
    }
    SubRunRow row = result.toRow(run.runId(), null);
    return usual.join().judge(PastLoad.of(run, row)).map(result::withWarning).orElse(result);
  }
}
