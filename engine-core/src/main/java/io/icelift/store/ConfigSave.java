package io.icelift.store;

import static java.util.Objects.requireNonNull;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One attempt to save an edit, within its transaction. */
final class ConfigSave {
  private final Sessions.Mappers mappers;
  private final EditMapper writer;
  private final VersionLog log;
  private final ConfigEdit edit;

  ConfigSave(Sessions.Mappers mappers, ConfigEdit edit) {
    this.mappers = mappers;
    this.writer = mappers.of(EditMapper.class);
    this.log = new VersionLog(mappers);
    this.edit = edit;
  }

  /** The new version of each task that the edit changed, by main code. */
  Map<String, Long> apply(Signature signature) {
    lock();
    StoredRows before = read();
    // A datasource is part of the version of every task that names it.
    Set<String> keys = new TreeSet<>(edit.datasources().isEmpty() ? List.of() : before.mainKeys());
    edit.tasks().forEach(task -> keys.add(Codes.fold(task.mainCode())));
    // Edits made in the tables get their own versions first, so that this author is not named for
    // them.
    Map<String, TaskVersion> previous = new TreeMap<>();
    keys.forEach(key -> previous.put(key, log.current(before, key)));

    edit.datasources().forEach(change -> writeDatasource(change, before.datasources()));
    Map<String, ConfigEdit.Task> written = new HashMap<>();
    for (ConfigEdit.Task task : edit.tasks()) {
      if (writeTask(task, requireNonNull(previous.get(Codes.fold(task.mainCode()))))) {
        written.put(Codes.fold(task.mainCode()), task);
      }
    }

    StoredRows after = read();
    for (RowChange<DatasourceRow> change : edit.datasources()) {
      requireStored(
          ConfigTable.DATASOURCE,
          Stream.ofNullable(change.after()).toList(),
          namesakes(change, after.datasources()));
    }
    Map<String, Long> versions = new TreeMap<>();
    previous.forEach(
        (key, old) ->
            after
                .find(key)
                .ifPresent(
                    rows -> {
                      ConfigEdit.Task task = written.get(key);
                      if (task != null) {
                        requireStored(ConfigTable.SUB, task.subs(), rows.subs());
                      }
                      ConfigSnapshot snapshot = ConfigSnapshot.of(rows);
                      long version =
                          task == null
                              ? log.record(snapshot, signature)
                              : log.append(snapshot, old.version(), signature);
                      if (version != old.version()) {
                        versions.put(Cells.trim(rows.main().mainCode()), version);
                      }
                    }));
    for (ConfigEdit.Task task : written.values()) {
      requireStored(ConfigTable.MAIN, List.of(task.main()), after.mains(task.mainCode()));
    }
    return versions;
  }

  /** Keeps SQL clients from changing the rows between the look at them and the writes. */
  private void lock() {
    if (!edit.datasources().isEmpty()) {
      writer.lockDatasources();
    }
    StoredRows stored = read();
    for (String key :
        edit.tasks().stream().map(task -> Codes.fold(task.mainCode())).sorted().toList()) {
      stored.mains(key).forEach(main -> writer.lockMain(main.mainCode()));
      stored.spellingsInSubs(key).forEach(writer::lockSubs);
    }
  }

  private StoredRows read() {
    return new StoredRows(mappers.of(ConfigMapper.class));
  }

  private void writeDatasource(RowChange<DatasourceRow> change, List<DatasourceRow> all) {
    List<DatasourceRow> stored = namesakes(change, all);
    if (stored.equals(Stream.ofNullable(change.after()).toList())) {
      return;
    }
    if (!stored.equals(Stream.ofNullable(change.before()).toList())) {
      throw EditConflict.ofDatasource(change.code());
    }
    write(
        List.of(change),
        writer::deleteDatasource,
        writer::updateDatasource,
        writer::insertDatasource);
  }

  /** False if it has these rows already, as after a commit whose answer was lost. */
  private boolean writeTask(ConfigEdit.Task task, TaskVersion stored) {
    List<RowChange<SubRow>> subs = RowChange.between(ConfigTable.SUB, stored.subs(), task.subs());
    if (subs.isEmpty() && task.main().equals(stored.main())) {
      return false;
    }
    if (stored.version() != task.expectedVersion()) {
      throw EditConflict.ofTask(task.mainCode(), task.expectedVersion(), stored.version());
    }
    if (stored.main() == null) {
      writer.insertMain(task.main());
    } else if (!stored.main().equals(task.main())) {
      writer.updateMain(stored.main(), task.main());
    }
    write(subs, writer::deleteSub, writer::updateSub, writer::insertSub);
    return true;
  }

  /** Like statements go together, as one batch. */
  private static <R extends Record> void write(
      List<RowChange<R>> changes, Consumer<R> delete, BiConsumer<R, R> update, Consumer<R> insert) {
    changes.stream().filter(it -> it.after() == null).map(RowChange::row).forEach(delete);
    for (RowChange<R> change : changes) {
      if (change.before() != null && change.after() != null) {
        update.accept(change.before(), change.after());
      }
    }
    changes.stream().filter(it -> it.before() == null).map(RowChange::row).forEach(insert);
  }

  private static List<DatasourceRow> namesakes(
      RowChange<DatasourceRow> change, List<DatasourceRow> all) {
    return all.stream()
        .filter(row -> Codes.fold(row.sourceDb()).equals(Codes.fold(change.code())))
        .toList();
  }

  /**
   * A table that was made by hand may cut a value short or change its characters, and say nothing.
   */
  private static <R extends Record> void requireStored(
      ConfigTable<R> table, List<R> wanted, List<R> stored) {
    for (RowChange<R> change : RowChange.between(table, stored, wanted)) {
      for (String column : change.columns()) {
        if (!Objects.equals(
            Cells.text(change.cellBefore(column)), Cells.text(change.cellAfter(column)))) {
          throw new IceliftException(
              Fault.USAGE,
              "%s did not keep %s of '%s' as it was written. Nothing was saved. Check that column's type, length and character set, and that no two rows share the code."
                  .formatted(table, column, change.code()));
        }
      }
    }
  }
}
