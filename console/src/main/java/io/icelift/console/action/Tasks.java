package io.icelift.console.action;

import io.icelift.authoring.ConfigEditor;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.Cron;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import io.icelift.error.Secrets;
import io.icelift.store.Activity;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.Firings;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import io.icelift.store.TaskVersion;
import io.javalin.http.NotFoundResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Main tasks and their sub-tasks, with how they last fared. */
public final class Tasks {
  private static final int RUNS_IN_TREND = 20;
  private static final int MOST_PARTIAL_RUNS = 5;

  /** How long after a firing its run may take to start. */
  private static final Duration GRACE = Duration.ofMinutes(15);

  /** By how much a scheduler's clock may be ahead. */
  private static final Duration SKEW = Duration.ofMinutes(1);

  /**
   * How a main task stands.
   *
   * @param missedFiring the first since its last run, if that is overdue
   * @param runs newest first, without dry runs, undos and repairs
   */
  public record State(
      String mainCode,
      @Nullable String description,
      boolean enabled,
      long subTasks,
      @Nullable String scheduleCron,
      @Nullable Instant nextFiring,
      @Nullable Instant missedFiring,
      List<RunRow> runs) {
    public Optional<RunRow> last() {
      return runs.stream().findFirst();
    }

    public boolean failing() {
      return enabled
          && last()
              .filter(run -> run.status() == Status.FAILED || run.status() == Status.KILLED)
              .isPresent();
    }

    public boolean running() {
      return last().filter(run -> run.status() == Status.RUNNING).isPresent();
    }

    private int urgency() {
      if (failing()) {
        return 0;
      }
      if (missedFiring != null) {
        return 1;
      }
      return running() ? 2 : enabled ? 3 : 4;
    }
  }

  /** Failures first, then those that are late. */
  public record Overview(List<State> tasks) {}

  /**
   * A sub-task in brief.
   *
   * @param after those that it depends on, and those whose targets it names
   * @param last its part in the latest run that had it
   */
  public record Sub(
      String subCode,
      boolean enabled,
      @Nullable String sourceTable,
      @Nullable String targetTable,
      @Nullable String incrField,
      boolean hasSql,
      List<String> after,
      @Nullable SubRunRow last) {}

  /** Its runs are of all kinds, newest first. */
  public record Detail(State state, long version, List<Sub> subs, List<RunRow> runs) {}

  /** Cells by column, with secrets masked. The sub-task's are empty if none was asked for. */
  public record Config(
      String mainCode, long version, Map<String, String> main, Map<String, String> sub) {}

  private final ConfigStore store;
  private final ConfigEditor editor;
  private final Activity activity;
  private final Clock clock;

  /** Schedules are read in the clock's zone. */
  public Tasks(ConfigStore store, ConfigEditor editor, Clock clock) {
    this.store = store;
    this.editor = editor;
    this.activity = new Activity(store);
    this.clock = clock;
  }

  public List<String> codes() {
    return store.mainCodes();
  }

  public Overview overview() {
    Map<String, List<RunRow>> runs = activity.recent(RUNS_IN_TREND);
    Map<String, Long> sizes = activity.subTaskCounts();
    return new Overview(
        new Firings(store)
            .mainRows().stream()
                .map(
                    main ->
                        state(
                            main,
                            sizes.getOrDefault(Codes.fold(main.mainCode()), 0L),
                            runs.getOrDefault(Codes.fold(main.mainCode()), List.of())))
                .sorted(
                    Comparator.comparingInt(State::urgency)
                        .thenComparing(State::mainCode, String.CASE_INSENSITIVE_ORDER))
                .toList());
  }

  public Detail detail(String mainCode) {
    TaskVersion task = editor.current(mainCode);
    List<RunRow> runs = activity.recentOf(mainCode, RUNS_IN_TREND);
    State state = state(mainOf(task), task.subs().size(), runs);
    Map<String, SubRunRow> results = lastResults(state.runs());
    Dependencies dependencies = new Dependencies(task.subs());
    List<Sub> subs =
        task.subs().stream()
            .map(
                row ->
                    new Sub(
                        Cells.trim(ConfigTable.SUB.code(row)),
                        !SubTaskParser.isSwitchedOff(row),
                        Cells.text(row.sourceTable()),
                        Cells.text(row.targetTable()),
                        Cells.text(row.incrField()),
                        row.customSql() != null && !row.customSql().isBlank(),
                        dependencies.of(row),
                        results.get(Codes.fold(row.subCode()))))
            .sorted(Comparator.comparing(Sub::subCode, String.CASE_INSENSITIVE_ORDER))
            .toList();
    return new Detail(state, task.version(), subs, runs);
  }

  public Config config(String mainCode, @Nullable String subCode) {
    TaskVersion task = editor.current(mainCode);
    return new Config(
        task.mainCode(),
        task.version(),
        Shown.row(ConfigTable.MAIN, mainOf(task)),
        subCode == null ? Map.of() : Shown.row(ConfigTable.SUB, subOf(task, subCode)));
  }

  static boolean isLoad(RunRow run) {
    return run.kind() == RunKind.RUN && !run.dryRun();
  }

  static MainRow mainOf(TaskVersion task) {
    return Optional.ofNullable(task.main())
        .orElseThrow(
            () -> new NotFoundResponse("There is no main task '" + task.mainCode() + "'."));
  }

  static SubRow subOf(TaskVersion task, String subCode) {
    String key = Codes.fold(subCode);
    return task.subs().stream()
        .filter(row -> Codes.fold(row.subCode()).equals(key))
        .findFirst()
        .orElseThrow(
            () -> new NotFoundResponse(task.mainCode() + " has no sub-task '" + subCode + "'."));
  }

  /** Back to the latest run of the whole task. */
  private Map<String, SubRunRow> lastResults(List<RunRow> runs) {
    Map<String, SubRunRow> results = new HashMap<>();
    for (RunRow run : runs.subList(0, Math.min(runs.size(), MOST_PARTIAL_RUNS))) {
      store.history().find(run.runId()).stream()
          .flatMap(found -> found.subTasks().stream())
          .forEach(sub -> results.putIfAbsent(Codes.fold(sub.subCode()), sub));
      if (run.subCodes().isEmpty() && run.resumes() == null) {
        break;
      }
    }
    return results;
  }

  private State state(MainRow main, long subTasks, List<RunRow> recent) {
    List<RunRow> runs = recent.stream().filter(Tasks::isLoad).toList();
    Cells cells = new Cells();
    boolean enabled = cells.parse("task_status", main.taskStatus(), Cells::flag, true);
    Optional<Cron> cron =
        Optional.ofNullable(
            enabled ? cells.parse("schedule_cron", main.scheduleCron(), Cron::parse) : null);
    Instant now = clock.instant();
    Optional<Instant> missed =
        runs.stream()
            .filter(run -> run.subCodes().isEmpty())
            .findFirst()
            .flatMap(
                last -> cron.flatMap(it -> it.next(last.startedAt().plus(SKEW), clock.getZone())))
            .filter(firing -> firing.plus(GRACE).isBefore(now));
    String description = Cells.text(main.description());
    return new State(
        Cells.trim(main.mainCode()),
        description == null ? null : Secrets.redact(description),
        enabled,
        subTasks,
        Cells.text(main.scheduleCron()),
        cron.flatMap(it -> it.next(now, clock.getZone())).orElse(null),
        missed.orElse(null),
        runs);
  }
}
