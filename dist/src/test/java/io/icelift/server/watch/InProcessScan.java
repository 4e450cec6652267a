package io.icelift.server.watch;

import io.icelift.engine.Cancellation;
import io.icelift.run.RunResult;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.RowProblems;
import io.icelift.server.launch.RunOutcome;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.store.TaskRows;
import java.util.List;
import java.util.function.Function;

/** One scan of the real watcher, with its runs in this process. The run checks the rows itself. */
public final class InProcessScan {
  private InProcessScan() {}

  public static RootReport of(
      Settings settings, ConfigStore store, Function<String, RunResult> runner) {
    Launcher launcher =
        new Launcher() {
          @Override
          public RunOutcome run(Launch launch, Cancellation cancellation) {
            RunResult run = runner.apply(launch.name());
            return new RunOutcome(run.exitStatus() == 0, run.runId(), run.explanation(), true);
          }

          @Override
          public RowProblems check(TaskRows rows, Cancellation cancellation) {
            return new RowProblems(null, List.of());
          }
        };
    try (Watcher watcher = new Watcher(settings, store, launcher)) {
      return watcher.scanNow().get(0);
    }
  }
}
