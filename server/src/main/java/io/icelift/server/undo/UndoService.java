package io.icelift.server.undo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.UndoPlan;
import io.icelift.load.RunContext;
import io.icelift.run.Correction;
import io.icelift.run.RunIds;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.Lease;
import io.icelift.store.RunKind;
import io.icelift.store.SchemaStore;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Undoes runs: each table in one commit, and none unless all can be. It needs no engine. */
public final class UndoService {
  private final ConfigStore store;
  private final Catalogs catalogs;
  private final ZoneId zone;
  private final Consumer<String> progress;

  /**
   * Closes neither the store nor the catalogs.
   *
   * @param progress is told what is being waited for
   */
  public UndoService(ConfigStore store, Catalogs catalogs, ZoneId zone, Consumer<String> progress) {
    this.store = store;
    this.catalogs = catalogs;
    this.zone = zone;
    this.progress = progress;
  }

  /**
   * Holds the lease of every main task whose commits go, unless this is a dry run.
   *
   * @param cancellation stops it between two tables; is cancelled if a lease is lost
   * @throws IceliftException of {@link Fault#USAGE} or {@link Fault#BUSY}, before anything has
   *     changed
   */
  public UndoResult undo(UndoRequest request, Cancellation cancellation) {
    String mainCode = ChosenRuns.of(store, request).mainCode();
    if (UndoPlanner.runsOnTrino(store.read(mainCode).main())) {
      throw new IceliftException(
          Fault.USAGE,
          "Main task "
              + mainCode
              + " has engine_type TRINO, and only loads on Spark can be undone. Correct its rows, and run it with --full-refresh.");
    }
    String runId = RunIds.next();
    // Always in one order, or two undos could wait for each other.
    Set<String> mains = new TreeSet<>(request.dryRun() ? Set.of() : Set.of(Codes.fold(mainCode)));
    while (true) {
      Map<String, Lease> leases = new HashMap<>();
      try {
        mains.forEach(
            main ->
                leases.put(
                    main,
                    store.leases().acquire(main, runId, request.waits(), cancellation, progress)));
        // A run that was waited for may be among those to undo.
        ChosenRuns runs = ChosenRuns.of(store, request);
        UndoPlanner planner =
            new UndoPlanner(
                store, catalogs, new SchemaStore(store).tasks(), runs, request.downstream());
        List<String> notes =
            Stream.concat(runs.notes().stream(), planner.notes().stream()).toList();
        List<UndoPlan> plans = planner.tables().stream().map(table -> table.undo().plan()).toList();
        Optional<UndoResult.Verdict> verdict = withoutCommit(plans, request);
        if (verdict.isPresent()) {
          return new UndoResult(null, mainCode, verdict.get(), plans, notes);
        }
        if (!mains.addAll(mainsOf(planner.tables()))) {
          return commit(
              mainCode, request.startedBy(), planner.tables(), notes, leases, cancellation);
        }
      } finally {
        leases.values().forEach(Lease::close);
      }
    }
  }

  private static Optional<UndoResult.Verdict> withoutCommit(
      List<UndoPlan> plans, UndoRequest request) {
    if (any(plans, UndoPlan.Outcome.REFUSED)) {
      return Optional.of(UndoResult.Verdict.REFUSED);
    }
    if (!any(plans, UndoPlan.Outcome.READY)) {
      return Optional.of(UndoResult.Verdict.NOTHING_TO_UNDO);
    }
    return request.dryRun() ? Optional.of(UndoResult.Verdict.DRY_RUN) : Optional.empty();
  }

  /**
   * Last found goes first: stopped halfway, no table is left with rows that its source has lost.
   */
  private UndoResult commit(
      String mainCode,
      String startedBy,
      List<UndoPlanner.Planned> tables,
      List<String> notes,
      Map<String, Lease> leases,
      Cancellation cancellation) {
    List<UndoPlanner.Planned> ready =
        new ArrayList<>(
            tables.stream()
                .filter(table -> table.undo().plan().outcome() == UndoPlan.Outcome.READY)
                .toList());
    Collections.reverse(ready);
    Lease own = requireNonNull(leases.get(Codes.fold(mainCode)));
    RunContext run = Correction.context(own, mainCode, store.versionOf(store.read(mainCode)), zone);
    Runnable check =
        () -> {
          leases.values().forEach(Lease::check);
          cancellation.check();
        };
    Map<TableName, UndoPlan> ended = new HashMap<>();
    try (Correction record =
        new Correction(
            store,
            own,
            RunKind.UNDO,
            startedBy,
            mainCode,
            run,
            ready.stream().map(table -> part(mainCode, table)).toList())) {
      for (int i = 0; i < ready.size(); i++) {
        Instant start = Instant.now();
        UndoPlan plan = commit(ready.get(i), run, check);
        ended.put(ready.get(i).name(), plan);
        if (plan.refusal() != null) {
          record.failed(i, start, plan.refusal());
          break;
        }
        record.succeeded(
            i,
            start,
            new Correction.Done(
                0,
                0,
                0,
                null,
                Stream.concat(Stream.of(summary(plan)), plan.notes().stream()).toList()));
      }
    }
    List<UndoPlan> plans =
        tables.stream()
            .map(table -> ended.getOrDefault(table.name(), table.undo().plan()))
            .toList();
    UndoResult.Verdict verdict =
        any(plans, UndoPlan.Outcome.REFUSED)
            ? UndoResult.Verdict.INCOMPLETE
            : UndoResult.Verdict.UNDONE;
    return new UndoResult(run.runId(), mainCode, verdict, plans, notes);
  }

  private static UndoPlan commit(UndoPlanner.Planned table, RunContext run, Runnable check) {
    try {
      return table.undo().commit(run.runId(), run.configVersion(), check);
    } catch (IceliftException e) {
      return UndoPlan.refused(table.name(), e.getMessage());
    }
  }

  private static Correction.Part part(String mainCode, UndoPlanner.Planned table) {
    List<TaskKey> tasks = table.undo().tasks();
    TaskKey first = tasks.get(tasks.size() - 1);
    return new Correction.Part(
        Codes.fold(first.mainCode()).equals(Codes.fold(mainCode))
            ? first.subCode()
            : first.toString(),
        table.name().toString());
  }

  private static String summary(UndoPlan plan) {
    List<String> runs =
        plan.discarded().stream()
            .flatMap(commit -> Stream.ofNullable(commit.runId()))
            .distinct()
            .toList();
    return runs.isEmpty()
        ? "Nothing was left to undo."
        : "Undid run "
            + runs.get(runs.size() - 1)
            + (runs.size() > 1 ? " and " + (runs.size() - 1) + " after it." : ".");
  }

  private static Set<String> mainsOf(List<UndoPlanner.Planned> tables) {
    return tables.stream()
        .flatMap(table -> table.undo().tasks().stream())
        .map(task -> Codes.fold(task.mainCode()))
        .collect(toSet());
  }

  private static boolean any(List<UndoPlan> plans, UndoPlan.Outcome outcome) {
    return plans.stream().anyMatch(plan -> plan.outcome() == outcome);
  }
}
