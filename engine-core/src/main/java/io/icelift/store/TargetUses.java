package io.icelift.store;

import java.util.List;
import java.util.Optional;

/** The run history, as undo and reconcile ask of it. Dry runs do not count. Thread-safe. */
public final class TargetUses {
  private final Sessions sessions;

  public TargetUses(ConfigStore store) {
    this.sessions = store.sessions();
  }

  /** Oldest first, of the runs with these numbers that ran this config version or a later one. */
  public List<TargetUse> of(String mainCode, long firstRun, long lastRun, long firstVersion) {
    return sessions.call(
        TargetUseMapper.class,
        mapper -> mapper.uses(Codes.fold(mainCode), firstRun, lastRun, firstVersion));
  }

  /** The oldest run of any kind that is left, if the retention has deleted some before it. */
  public Optional<RunRow> firstAfterDeleted(String mainCode) {
    return sessions
        .call(TargetUseMapper.class, mapper -> mapper.oldestRun(Codes.fold(mainCode)))
        .filter(run -> run.runNumber() > 1);
  }

  /** The last that was neither an undo nor a repair. */
  public Optional<RunRow> lastRun(String mainCode) {
    return sessions.call(TargetUseMapper.class, mapper -> mapper.lastRun(Codes.fold(mainCode)));
  }
}
