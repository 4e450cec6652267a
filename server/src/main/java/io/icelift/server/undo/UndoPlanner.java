package io.icelift.server.undo;

import static java.util.Objects.requireNonNull;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.Cells;
import io.icelift.config.CustomSql;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.TableUndo;
import io.icelift.lake.UndoChoice;
import io.icelift.lake.UndoPlan;
import io.icelift.server.schema.Impact;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.TaskRows;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Plans an undo for the tables of some runs, and follows the wrong rows to the tables made from
 * them.
 */
final class UndoPlanner {
  private final UndoGuards guards;
  private final Catalogs catalogs;
  private final List<TaskRows> tasks;
  private final boolean downstream;
  private final Map<String, Planned> planned = new LinkedHashMap<>();
  private final Map<TaskKey, String> left = new LinkedHashMap<>();

  record Planned(TableName name, UndoChoice choice, TableUndo undo) {}

  /** Takes all main tasks. */
  UndoPlanner(
      ConfigStore store,
      Catalogs catalogs,
      List<TaskRows> tasks,
      ChosenRuns runs,
      boolean downstream) {
    this.guards = new UndoGuards(store, tasks, catalogs.names());
    this.catalogs = catalogs;
    this.tasks = tasks;
    this.downstream = downstream;
    Set<TableName> changed = new LinkedHashSet<>();
    runs.tables().forEach((table, choice) -> add(table, choice, changed));
    while (!changed.isEmpty()) {
      Map<TableName, List<EtlSubTaskConfig>> readers =
          Impact.readers(tasks, catalogs.names(), List.copyOf(changed));
      changed.clear();
      readers.forEach((table, all) -> all.forEach(reader -> follow(table, reader, changed)));
    }
  }

  /** In the order in which they were found. */
  List<Planned> tables() {
    return List.copyOf(planned.values());
  }

  /** The readers that keep what they have made of the wrong rows. */
  List<String> notes() {
    return List.copyOf(left.values());
  }

  static boolean runsOnTrino(MainRow main) {
    return MainTask.EngineType.TRINO.name().equalsIgnoreCase(Cells.text(main.engineType()));
  }

  /** Adds the table to those changed if its wrong rows turn out to be older than was known. */
  private void add(TableName table, UndoChoice choice, Set<TableName> changed) {
    Planned before = planned.get(table.folded());
    Planned now = plan(table, choice);
    planned.put(table.folded(), now);
    if (now.undo().wrongSince().isPresent()
        && (before == null || !before.undo().wrongSince().equals(now.undo().wrongSince()))) {
      changed.add(now.name());
    }
  }

  /** With whatever is planned for that table already. */
  private Planned plan(TableName table, UndoChoice choice) {
    if (!catalogs.names().contains(table.catalog())) {
      throw new IceliftException(
          Fault.USAGE,
          table
              + " is in no catalog of the settings, and undo reads no others. Add its catalog to catalogs.");
    }
    Planned before = planned.get(table.folded());
    UndoChoice all = before == null ? choice : before.choice().or(choice);
    TableUndo undo = TableUndo.plan(catalogs.get(table.catalog()), table, all);
    return new Planned(
        table, all, guards.obstacle(table, all, undo).map(undo::refused).orElse(undo));
  }

  private void follow(TableName table, EtlSubTaskConfig reader, Set<TableName> changed) {
    Optional<Instant> since = requireNonNull(planned.get(table.folded())).undo().wrongSince();
    TableName target = reader.target();
    if (since.isEmpty() || (target != null && target.folded().equals(table.folded()))) {
      return;
    }
    String reads = reader.key() + " reads " + table;
    if (tasks.stream()
        .anyMatch(
            task ->
                Codes.fold(task.main().mainCode()).equals(Codes.fold(reader.mainCode()))
                    && runsOnTrino(task.main()))) {
      left.put(
          reader.key(),
          reads
              + " on Trino, whose loads cannot be undone. If it has run since, run it with --full-refresh.");
    } else if (reader.customSql() instanceof CustomSql.Statements) {
      left.put(
          reader.key(),
          reads + " in statements, which cannot be undone. Check what they have written since.");
    } else if (target != null && !target.isPattern()) {
      UndoChoice choice = UndoChoice.loadsOf(reader.key(), since.get());
      if (downstream) {
        add(target, choice, changed);
      } else if (keepsWrongRows(target, choice)) {
        left.put(
            reader.key(),
            reads
                + ", and "
                + target
                + " keeps what it has loaded from there since. Add --downstream to undo that too.");
      }
    }
  }

  private boolean keepsWrongRows(TableName target, UndoChoice choice) {
    Planned without = planned.get(target.folded());
    UndoPlan with = plan(target, choice).undo().plan();
    return with.outcome() == UndoPlan.Outcome.REFUSED
        || (with.outcome() == UndoPlan.Outcome.READY
            && (without == null || !without.undo().plan().discarded().equals(with.discarded())));
  }
}
