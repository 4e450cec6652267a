package io.icelift.server.launch;

import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.SecretReferences;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunDetail;
import io.icelift.store.TaskRows;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Submits main tasks, and learns from the config database how they fare. Thread-safe. */
public final class SubmittedRuns implements Launcher {
  /** Is told of a submission as it goes, by several threads. */
  public interface Observer {
    /** The cluster's id for it, perhaps many times. */
    default void application(String id) {}

    /** One of its runs, again and again until that has ended. */
    default void run(RunDetail run) {}
  }

  /**
   * How a submission ended.
   *
   * @param runIds the runs that its driver started
   * @param fault null unless the command failed as a whole, rather than with a run's result
   * @param message why it failed, or had nothing to do
   * @param reported whether the driver lived to record this, and so has sent its own alert
   */
  public record Ending(
      int exitStatus,
      List<String> runIds,
      @Nullable Fault fault,
      @Nullable String message,
      boolean reported) {
    public Ending {
      runIds = List.copyOf(runIds);
    }

    public @Nullable String lastRunId() {
      return runIds.isEmpty() ? null : runIds.get(runIds.size() - 1);
    }
  }

  private final ProcessLauncher processes;
  private final ConfigStore store;
  private final FollowedSubmission.Patience patience;

  public SubmittedRuns(Settings settings, ConfigStore store) {
    this(
        new ProcessLauncher(settings, Installation.ofThisProcess()),
        store,
        FollowedSubmission.Patience.DEFAULT);
  }

  SubmittedRuns(
      ProcessLauncher processes, ConfigStore store, FollowedSubmission.Patience patience) {
    this.processes = processes;
    this.store = store;
    this.patience = patience;
  }

  /** Not so if the task is switched off, or runs on another engine. */
  public static boolean needsCluster(MainRow main) {
    return MainTask.parse(main)
        .filter(task -> task.engineType() == MainTask.EngineType.SPARK)
        .isPresent();
  }

  /** Takes a launch that is named after its main task. Cancelling stops the application. */
  public Ending submit(Launch launch, Cancellation cancellation, Observer observer) {
    cancellation.check();
    return new FollowedSubmission(processes, store, patience, observer)
        .run(launch, referencesIn(store.read(launch.name())), cancellation);
  }

  @Override
  public RunOutcome run(Launch launch, Cancellation cancellation) {
    return run(launch, cancellation, line -> {});
  }

  /** Only a task that stays on this machine has a log to hand over. */
  @Override
  public RunOutcome run(Launch launch, Cancellation cancellation, Consumer<String> log) {
    if (staysHere(store.read(launch.name()).main())) {
      return processes.withoutSparkSubmit().run(launch, cancellation, log);
    }
    Ending ending = submit(launch, cancellation, new Observer() {});
    return new RunOutcome(
        ending.exitStatus() == 0, ending.lastRunId(), ending.message(), ending.reported());
  }

  @Override
  public RowProblems check(TaskRows rows, Cancellation cancellation) {
    return processes.check(rows, cancellation);
  }

  private static boolean staysHere(MainRow main) {
    try {
      return !needsCluster(main);
    } catch (IceliftException badRow) {
      // Its run fails, and so tells people.
      return true;
    }
  }

  /** Of every datasource, since SQL and processors may name any. */
  private static Set<String> referencesIn(TaskRows rows) {
    return Stream.of(
            Stream.of(rows.main().options()),
            rows.subs().stream().map(sub -> sub.options()),
            rows.datasources().stream()
                .flatMap(it -> Stream.of(it.jdbcUrl(), it.username(), it.password(), it.options())))
        .flatMap(cells -> cells)
        .filter(Objects::nonNull)
        .flatMap(cell -> SecretReferences.in(cell).stream())
        .collect(Collectors.toSet());
  }
}
