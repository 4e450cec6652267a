package io.icelift.server.watch;

import io.icelift.engine.Cancellation;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.RowProblems;
import io.icelift.server.launch.RunOutcome;
import io.icelift.store.TaskRows;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Starts nothing, and keeps what it was asked. Real processes are tested in {@code dist}. */
final class FakeLauncher implements Launcher {
  static final RunOutcome SUCCESS = new RunOutcome(true, "a-run", null, true);

  final List<Launch> launches = new CopyOnWriteArrayList<>();
  final List<TaskRows> checks = new CopyOnWriteArrayList<>();
  volatile Function<Launch, RunOutcome> outcome = launch -> SUCCESS;
  volatile Function<TaskRows, RowProblems> problems = rows -> new RowProblems(null, List.of());

  @Override
  public RunOutcome run(Launch launch, Cancellation cancellation) {
    launches.add(launch);
    return outcome.apply(launch);
  }

  @Override
  public RowProblems check(TaskRows rows, Cancellation cancellation) {
    checks.add(rows);
    return problems.apply(rows);
  }

  List<String> launched() {
    return launches.stream().map(Launch::name).toList();
  }
}
