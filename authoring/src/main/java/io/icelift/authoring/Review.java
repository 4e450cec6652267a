package io.icelift.authoring;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.store.Codes;
import io.icelift.store.ConfigEdit;
import io.icelift.store.ConfigStore;
import io.icelift.store.EditConflict;
import io.icelift.store.RowChange;
import io.icelift.store.RowSecrets;
import io.icelift.store.TaskRows;
import io.icelift.store.TaskVersion;
import io.icelift.store.WatchStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A draft set against the stored rows: what it changes, and what is wrong with it. */
final class Review {
  private static final Pattern PASTED = Pattern.compile("[\\u00A0\\u2018\\u2019\\u201C\\u201D]");

  private final StorableRows storable = new StorableRows();
  private final List<RowDiff> changes = new ArrayList<>();
  private final List<Finding> refusals = new ArrayList<>();
  private final List<Finding> warnings = new ArrayList<>();
  private final List<ConfigEdit.Task> tasks = new ArrayList<>();
  private final List<RowChange<DatasourceRow>> datasourceChanges;
  private final List<DatasourceRow> datasourcesBefore;
  private final List<DatasourceRow> datasourcesAfter;
  private final RowChecker checker;
  private final WatchStore watched;

  Review(Draft draft, List<TaskVersion> current, ConfigStore store, RowChecker checker) {
    this.checker = checker;
    this.watched = new WatchStore(store);
    this.datasourcesBefore = store.datasources();
    this.datasourcesAfter =
        storable.of(
            ConfigTable.DATASOURCE,
            null,
            edited(datasourcesBefore, draft.datasources()),
            datasourcesBefore);
    this.datasourceChanges =
        RowChange.between(ConfigTable.DATASOURCE, datasourcesBefore, datasourcesAfter);
    changes.addAll(RowDiff.of(null, datasourceChanges));
    for (RowChange<DatasourceRow> change : datasourceChanges) {
      if (change.after() != null && !change.code().isEmpty()) {
        refusals.addAll(RowChecker.problems(change.after()));
      }
    }
    for (int i = 0; i < current.size(); i++) {
      add(draft.tasks().get(i), current.get(i));
    }
  }

  /** From here on, only rows that cannot be stored are errors. */
  Review lenient() {
    warnings.addAll(refusals);
    refusals.clear();
    return this;
  }

  List<RowDiff> changes() {
    return changes;
  }

  List<Finding> errors() {
    // A cell that cannot be stored needs no second error.
    Set<List<String>> unstorable = storable.errors().stream().map(Review::place).collect(toSet());
    return Stream.concat(
            storable.errors().stream(),
            refusals.stream().filter(it -> !unstorable.contains(place(it))))
        .toList();
  }

  List<Finding> warnings() {
    return warnings;
  }

  ConfigEdit edit() {
    return new ConfigEdit(tasks, datasourceChanges);
  }

  private void add(ConfigEdit.Task wanted, TaskVersion stored) {
    String code = wanted.mainCode();
    MainRow main =
        storable.of(ConfigTable.MAIN, code, List.of(wanted.main()), stored.mains()).get(0);
    List<SubRow> subs =
        storable.of(ConfigTable.SUB, code, ofMain(main, wanted.subs()), stored.subs());
    List<RowChange<MainRow>> mainChanges =
        RowChange.between(ConfigTable.MAIN, stored.mains(), List.of(main));
    List<RowChange<SubRow>> subChanges = RowChange.between(ConfigTable.SUB, stored.subs(), subs);
    if (mainChanges.isEmpty() && subChanges.isEmpty()) {
      return;
    }
    if (wanted.expectedVersion() != stored.version()) {
      throw EditConflict.ofTask(code, wanted.expectedVersion(), stored.version());
    }
    tasks.add(new ConfigEdit.Task(stored.version(), main, subs));
    changes.addAll(RowDiff.of(code, mainChanges));
    changes.addAll(RowDiff.of(code, subChanges));
    check(new TaskRows(main, subs, datasourcesAfter), stored);
    for (RowChange<SubRow> change : subChanges) {
      if (change.after() != null && change.columns().contains("custom_sql")) {
        warnOfSql(code + "/" + change.code(), change.after());
      }
    }
    if (watched.stateOf(code).filter(state -> !state.directory().isEmpty()).isPresent()) {
      warnings.add(
          new Finding(
              code,
              null,
              "the watcher writes rows of this task, and writes them again when their files change. Make the edit in those files too."));
    }
  }

  private void warnOfSql(String name, SubRow row) {
    for (String parameter : RowChecker.parameters(row)) {
      warnings.add(
          new Finding(
              name,
              "custom_sql",
              "custom_sql uses ${"
                  + parameter
                  + "}, so each run needs --param "
                  + parameter
                  + "=VALUE."));
    }
    if (PASTED.matcher(requireNonNullElse(row.customSql(), "")).find()) {
      warnings.add(
          new Finding(
              name,
              "custom_sql",
              "custom_sql holds a no-break space or a curly quote, as pasted text does. Unless it is meant, type a plain one."));
    }
  }

  /** An edit is not held up by what was wrong before it, nor by a task that is switched off. */
  private void check(TaskRows rows, TaskVersion stored) {
    List<Finding> problems = checker.problems(rows, stored.subs());
    Set<Finding> old =
        problems.isEmpty() || stored.main() == null
            ? Set.of()
            : Set.copyOf(
                checker.problems(
                    new TaskRows(stored.main(), stored.subs(), datasourcesBefore), stored.subs()));
    boolean switchedOn = isSwitchedOn(rows.main());
    boolean wasOn = stored.main() != null && isSwitchedOn(stored.main());
    problems.forEach(
        problem ->
            (switchedOn && !(wasOn && old.contains(problem)) ? refusals : warnings).add(problem));
  }

  private static boolean isSwitchedOn(MainRow main) {
    return new Cells().parse("task_status", main.taskStatus(), Cells::flag, true);
  }

  private static List<SubRow> ofMain(MainRow main, List<SubRow> subs) {
    String key = Codes.fold(main.mainCode());
    return subs.stream()
        .map(
            sub ->
                Codes.fold(sub.mainCode()).equals(key)
                    ? sub
                    : ConfigTable.SUB.with(sub, "main_code", main.mainCode()))
        .toList();
  }

  private static List<DatasourceRow> edited(
      List<DatasourceRow> stored, List<RowChange<DatasourceRow>> edits) {
    List<DatasourceRow> rows = new ArrayList<>(stored);
    for (RowChange<DatasourceRow> edit : edits) {
      List<DatasourceRow> namesakes =
          stored.stream()
              .filter(row -> Codes.fold(row.sourceDb()).equals(Codes.fold(edit.code())))
              .toList();
      if (!masked(namesakes.stream()).equals(masked(Stream.ofNullable(edit.before())))) {
        throw EditConflict.ofDatasource(edit.code());
      }
      rows.removeAll(namesakes);
      Optional.ofNullable(edit.after()).ifPresent(rows::add);
    }
    return rows;
  }

  private static List<DatasourceRow> masked(Stream<DatasourceRow> rows) {
    return rows.map(row -> RowSecrets.mask(ConfigTable.DATASOURCE, row)).toList();
  }

  private static List<String> place(Finding finding) {
    return List.of(finding.row(), requireNonNullElse(finding.column(), finding.message()));
  }
}
