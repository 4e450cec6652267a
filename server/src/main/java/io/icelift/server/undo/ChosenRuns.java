package io.icelift.server.undo;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import io.icelift.lake.CommitOrigin;
import io.icelift.lake.UndoChoice;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunDetail;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.TargetUse;
import io.icelift.store.TargetUses;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs that a request names, by the tables that they may have changed.
 *
 * @param tables in the order of the runs
 * @param notes what those runs did that no undo takes back
 */
record ChosenRuns(String mainCode, Map<TableName, UndoChoice> tables, List<String> notes) {

  /** Throws {@link Fault#USAGE} if the request names no run. */
  static ChosenRuns of(ConfigStore store, UndoRequest request) {
    Optional<RunRow> named = store.history().find(request.subject()).map(RunDetail::run);
    Long version = request.sinceConfigVersion();
    if (named.isEmpty() && version == null) {
      throw usage(
          "There is no run '"
              + request.subject()
              + "'. icelift runs lists their ids; a main task's code goes with --since-config-version.");
    }
    String mainCode =
        Cells.trim(
            store.read(named.map(RunRow::mainCode).orElse(request.subject())).main().mainCode());
    TargetUses history = new TargetUses(store);
    if (version != null) {
      // Tables that only the deleted runs loaded would be passed over in silence.
      Optional<RunRow> oldest =
          history.firstAfterDeleted(mainCode).filter(run -> run.configVersion() >= version);
      if (oldest.isPresent()) {
        throw usage(
            "Runs of config version %d may be past the history's retention. The oldest that is left is %s: undo it with --and-later, or use run --full-refresh."
                .formatted(version, oldest.get().runId()));
      }
      List<TargetUse> uses = withoutUndos(history.of(mainCode, 1, Long.MAX_VALUE, version));
      if (uses.isEmpty()) {
        throw usage(
            mainCode
                + " has never run config version "
                + version
                + " or a later one. icelift runs "
                + mainCode
                + " shows each run's version.");
      }
      return of(mainCode, uses, request, origin -> origin.configVersion() >= version, null);
    }
    RunRow run = named.orElseThrow();
    List<TargetUse> uses =
        history.of(
            mainCode, run.runNumber(), request.andLater() ? Long.MAX_VALUE : run.runNumber(), 0);
    String undoId = run.kind() == RunKind.UNDO ? run.runId() : null;
    Set<String> runIds = uses.stream().map(TargetUse::runId).collect(toSet());
    return of(
        mainCode,
        uses.stream()
            .filter(use -> use.kind() != RunKind.UNDO || use.runId().equals(undoId))
            .toList(),
        request,
        origin -> runIds.contains(origin.runId()),
        undoId);
  }

  private static ChosenRuns of(
      String mainCode,
      List<TargetUse> uses,
      UndoRequest request,
      Predicate<CommitOrigin> inRuns,
      @Nullable String undoId) {
    Set<String> known = uses.stream().map(TargetUse::subCode).collect(toCollection(TreeSet::new));
    for (String code : request.subCodes()) {
      if (known.stream().noneMatch(it -> Codes.fold(it).equals(Codes.fold(code)))) {
        throw usage(
            "--sub '"
                + code
                + "' had no part in what is to be undone. "
                + Suggestions.forName(code, known));
      }
    }
    Set<String> asked = request.subCodes().stream().map(Codes::fold).collect(toSet());
    Predicate<String> isAsked = code -> asked.isEmpty() || asked.contains(Codes.fold(code));
    Predicate<CommitOrigin> loads =
        inRuns.and(
            origin ->
                Codes.fold(origin.task().mainCode()).equals(Codes.fold(mainCode))
                    && isAsked.test(origin.task().subCode()));
    Map<TableName, List<TargetUse>> byTable = new LinkedHashMap<>();
    Set<String> others = new LinkedHashSet<>();
    for (TargetUse use : uses) {
      String target = use.targetTable();
      if (!isAsked.test(use.subCode())) {
        continue;
      }
      if (use.status() == Status.SUCCEEDED && use.writeMode() == null) {
        others.add(use.subCode());
      } else if (target != null && !target.contains("*")) {
        byTable
            .computeIfAbsent(
                TableName.of(List.of(target.split("\\.", -1))), name -> new ArrayList<>())
            .add(use);
      }
    }
    Map<TableName, UndoChoice> tables = new LinkedHashMap<>();
    byTable.forEach((table, ofTable) -> tables.put(table, choice(ofTable, loads, undoId)));
    return new ChosenRuns(
        mainCode,
        tables,
        others.isEmpty()
            ? List.of()
            : List.of(
                "Only loads are undone. What these sub-tasks did stands: "
                    + String.join(", ", others)
                    + "."));
  }

  /** A sub-task whose end was never recorded may have committed all the same. */
  private static UndoChoice choice(
      List<TargetUse> uses, Predicate<CommitOrigin> loads, @Nullable String undoId) {
    return new UndoChoice(
        loads,
        undoId,
        uses.stream().flatMap(use -> Stream.ofNullable(use.snapshotId())).collect(toSet()),
        uses.stream()
            .filter(
                use ->
                    use.snapshotId() != null
                        || Set.of(Status.KILLED, Status.RUNNING, Status.PENDING)
                            .contains(use.status()))
            .filter(use -> use.kind() != RunKind.UNDO)
            .map(TargetUse::startedAt)
            .findFirst()
            .orElse(null));
  }

  private static List<TargetUse> withoutUndos(List<TargetUse> uses) {
    return uses.stream().filter(use -> use.kind() != RunKind.UNDO).toList();
  }

  private static IceliftException usage(String message) {
    return new IceliftException(Fault.USAGE, message);
  }
}
