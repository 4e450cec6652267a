package io.icelift.server.undo;

import static java.util.Objects.requireNonNullElse;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.LoadState;
import io.icelift.lake.CommitOrigin;
import io.icelift.lake.TableUndo;
import io.icelift.lake.UndoChoice;
import io.icelift.server.schema.Impact;
import io.icelift.state.KeptStates;
import io.icelift.store.ConfigStore;
import io.icelift.store.Ledger;
import io.icelift.store.LedgerEntry;
import io.icelift.store.RunDetail;
import io.icelift.store.RunRow;
import io.icelift.store.TaskRows;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What stands against an undo, and only the config database knows.
 *
 * @param tasks all main tasks
 */
record UndoGuards(ConfigStore store, List<TaskRows> tasks, Set<String> catalogs) {

  Optional<String> obstacle(TableName table, UndoChoice choice, TableUndo undo) {
    List<LedgerEntry> onTrino =
        new Ledger(store)
            .of(table).stream()
                .filter(entry -> entry.property().startsWith(KeptStates.PREFIX))
                .filter(entry -> entry.snapshotId() != null)
                .toList();
    return onTrino.stream()
        .flatMap(entry -> originOf(table, entry))
        .filter(choice.loads())
        .findFirst()
        .map(load -> "Run " + load.runId() + " loaded it on Trino, whose loads cannot be undone.")
        .or(() -> unmasking(table, undo, onTrino));
  }

  private Optional<String> unmasking(TableName table, TableUndo undo, List<LedgerEntry> onTrino) {
    Set<String> clear = new TreeSet<>(undo.unmasked());
    // The table holds no state for rows that Trino has masked.
    onTrino.stream()
        .flatMap(entry -> Stream.ofNullable(stateOf(table, entry).definition()))
        .forEach(definition -> clear.removeAll(definition.masks().keySet()));
    if (clear.isEmpty()) {
      return Optional.empty();
    }
    for (EtlSubTaskConfig writer : Impact.writers(tasks, catalogs, table)) {
      List<String> masked =
          clear.stream().filter(writer.options().columnOptions().masks()::containsKey).toList();
      if (!masked.isEmpty()) {
        return Optional.of(
            "Its earlier rows hold %s in the clear, which %s masks. If that mask is the mistake, remove it first."
                .formatted(String.join(", ", masked), writer.key()));
      }
    }
    return Optional.empty();
  }

  /** The ledger keeps no time, so the load counts as made when its run ended. */
  private Stream<CommitOrigin> originOf(TableName table, LedgerEntry entry) {
    Optional<RunDetail> found = store.history().find(stateOf(table, entry).runId());
    if (found.isEmpty()) {
      return Stream.empty();
    }
    RunRow run = found.get().run();
    return found.get().subTasks().stream()
        .map(sub -> new TaskKey(run.mainCode(), sub.subCode()))
        .filter(task -> KeptStates.propertyOf(task).equals(entry.property()))
        .map(
            task ->
                new CommitOrigin(
                    run.runId(),
                    run.configVersion(),
                    task,
                    requireNonNullElse(run.finishedAt(), run.startedAt())));
  }

  private static LoadState stateOf(TableName table, LedgerEntry entry) {
    return KeptStates.read(entry.content(), table.toString(), entry.property()).state();
  }
}
