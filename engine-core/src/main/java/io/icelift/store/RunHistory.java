package io.icelift.store;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Past and present runs. A run that is recorded as running but holds no live lease reads as killed.
 */
public final class RunHistory {
  private static final String KILLED =
      "Its process died or went silent. Run the task again, or finish it with --resume.";

  private final Sessions sessions;

  RunHistory(Sessions sessions) {
    this.sessions = sessions;
  }

  /** The latest runs of all main tasks, newest first. */
  public List<RunSummary> latest(int limit) {
    return summaries(mapper -> mapper.latest(limit));
  }

  /** The latest runs of one main task, newest first. */
  public List<RunSummary> latestOf(String mainCode, int limit) {
    return summaries(mapper -> mapper.latestOf(Codes.fold(mainCode), limit));
  }

  public Optional<RunDetail> find(String runId) {
    return sessions.snapshot(
        mappers ->
            mappers
                .of(HistoryMapper.class)
                .run(Codes.fold(runId))
                .map(run -> detail(mappers, run)));
  }

  /**
   * The task's last run. To be asked with its lease in hand: a run left running is recorded as
   * killed.
   */
  public Optional<RunRow> settleLastRun(Lease lease) {
    Optional<RunRow> last =
        sessions.call(HistoryMapper.class, mapper -> mapper.latestOf(lease.mainKey(), 1)).stream()
            .findFirst();
    if (last.isEmpty() || last.get().status() != Status.RUNNING) {
      return last;
    }
    RunDetail dead = sessions.snapshot(mappers -> detail(mappers, last.get()));
    sessions.batch(
        HistoryMapper.class,
        mapper -> {
          dead.subTasks().forEach(mapper::saveSubRun);
          mapper.saveRun(dead.run());
        });
    return Optional.of(dead.run());
  }

  /** The folded codes of the sub-tasks that succeeded in a run or in any that resumed it. */
  public Set<String> succeededSince(String mainCode, String firstRunId) {
    return sessions
        .call(
            HistoryMapper.class, mapper -> mapper.succeededSince(Codes.fold(mainCode), firstRunId))
        .stream()
        .map(Codes::fold)
        .collect(toSet());
  }

  /** The loads of so many runs of the task before this one, oldest first. It takes one query. */
  public List<PastLoad> loadsBefore(RunRow run, int runs) {
    return sessions.call(
        HistoryMapper.class,
        mapper -> mapper.loads(run.mainKey(), run.runNumber() - runs, run.runNumber() - 1));
  }

  /** Records a run's start, and throws if it cannot: no load may go unrecorded from the outset. */
  public RunJournal start(RunRow run, List<SubRunRow> subTasks) {
    return RunJournal.start(sessions, run, subTasks);
  }

  private List<RunSummary> summaries(Function<HistoryMapper, List<RunRow>> query) {
    return sessions.snapshot(
        mappers -> {
          HistoryMapper mapper = mappers.of(HistoryMapper.class);
          return query.apply(mapper).stream()
              .map(run -> new RunSummary(current(mappers, run), mapper.totals(run.runId())))
              .toList();
        });
  }

  private static RunDetail detail(Sessions.Mappers mappers, RunRow stored) {
    RunRow run = current(mappers, stored);
    return new RunDetail(
        run,
        mappers.of(HistoryMapper.class).subRuns(run.runId()).stream()
            .map(sub -> run.status() == Status.KILLED ? sub.afterKill() : sub)
            .toList());
  }

  static RunRow current(Sessions.Mappers mappers, RunRow run) {
    boolean killed =
        run.status() == Status.RUNNING
            && mappers
                .of(LeaseMapper.class)
                .find(run.mainKey())
                .filter(lease -> lease.runId().equals(run.runId()) && !lease.isAbandoned())
                .isEmpty();
    return killed ? run.with(Status.KILLED, null, run.engineId(), KILLED) : run;
  }
}
