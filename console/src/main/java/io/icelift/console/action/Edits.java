package io.icelift.console.action;

import static java.util.Objects.requireNonNullElse;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.Draft;
import io.icelift.authoring.EditResult;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.Codes;
import io.icelift.store.ConfigEdit;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.EditConflict;
import io.icelift.store.RowSecrets;
import io.icelift.store.Signature;
import io.icelift.store.TaskVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Changes one config row at a time. Without {@code dryRun}, each call makes a version. */
public final class Edits {
  /**
   * A sub-task's row as it is to be.
   *
   * @param sub null to add one
   * @param version the task's, when the row was read
   * @param row the cells to change; an empty one is cleared
   */
  public record SubEdit(
      String main,
      @Nullable String sub,
      long version,
      Map<String, String> row,
      @Nullable String reason,
      boolean dryRun) {}

  /** Version 0 adds the task. */
  public record MainEdit(
      String main,
      long version,
      Map<String, String> row,
      @Nullable String reason,
      boolean dryRun) {}

  public record Removal(
      String main, String sub, long version, @Nullable String reason, boolean dryRun) {}

  /** A task's rows with an edit in them, which the caller may make. */
  record Edited(TaskVersion stored, MainRow main, List<SubRow> subs, String subCode) {}

  private final ConfigEditor editor;
  private final ConfigVersions versions;

  public Edits(ConfigStore store, ConfigEditor editor) {
    this.editor = editor;
    this.versions = new ConfigVersions(store);
  }

  public EditResult saveSub(Token caller, SubEdit edit) {
    Edited rows = apply(caller, edit.main(), edit.sub(), edit.row());
    requireUntouched(rows.stored(), edit.version(), task -> subsNamed(task, rows.subCode()));
    return save(
        rows.stored(), rows.main(), rows.subs(), signature(caller, edit.reason(), edit.dryRun()));
  }

  public EditResult removeSub(Token caller, Removal removal) {
    TaskVersion stored = editor.current(removal.main());
    requireUntouched(stored, removal.version(), task -> subsNamed(task, removal.sub()));
    List<SubRow> subs = new ArrayList<>(stored.subs());
    subs.remove(Tasks.subOf(stored, removal.sub()));
    return save(
        stored, Tasks.mainOf(stored), subs, signature(caller, removal.reason(), removal.dryRun()));
  }

  public EditResult saveMain(Token caller, MainEdit edit) {
    TaskVersion stored = editor.current(edit.main());
    if (stored.main() != null || edit.version() != 0) {
      requireUntouched(
          stored,
          edit.version(),
          task ->
              task.mains().stream().map(row -> RowSecrets.mask(ConfigTable.MAIN, row)).toList());
    }
    MainRow before =
        requireNonNullElse(
            stored.main(), ConfigTable.MAIN.inserted(Map.of("main_code", stored.mainCode())));
    MainRow main = Shown.edited(ConfigTable.MAIN, before, edit.row());
    requireSameCode("main_code", before.mainCode(), main.mainCode());

    Reserved.check(caller, stored, main, stored.subs());
    return save(stored, main, stored.subs(), signature(caller, edit.reason(), edit.dryRun()));
  }

  Edited apply(Token caller, String mainCode, @Nullable String subCode, Map<String, String> typed) {
    TaskVersion stored = editor.current(mainCode);
    MainRow main = Tasks.mainOf(stored);
    List<SubRow> subs = new ArrayList<>(stored.subs());
    SubRow before =
        subCode == null
            ? ConfigTable.SUB.inserted(Map.of("main_code", main.mainCode()))
            : Tasks.subOf(stored, subCode);
    SubRow after = Shown.edited(ConfigTable.SUB, before, typed);
    String code = Cells.trim(ConfigTable.SUB.code(after));
    requireSameCode("main_code", before.mainCode(), after.mainCode());
    if (subCode != null) {
      requireSameCode("sub_code", subCode, code);
      subs.set(subs.indexOf(before), after);
    } else if (subsNamed(stored, code).isEmpty()) {
      subs.add(after);
    } else {
      throw new IceliftException(
          Fault.USAGE,
          stored.mainCode() + " has a sub-task " + code + " already. Choose another sub_code.");
    }
    Reserved.check(caller, stored, main, subs);
    return new Edited(stored, main, subs, code);
  }

  /** Null for a dry run. */
  static @Nullable Signature signature(Token caller, @Nullable String reason, boolean dryRun) {
    if (!dryRun && Cells.text(reason) == null) {
      throw new IceliftException(
          Fault.USAGE, "Give a reason for this change. It goes into the history.");
    }
    return dryRun ? null : new Signature(caller.name(), reason);
  }

  private EditResult save(
      TaskVersion stored, MainRow main, List<SubRow> subs, @Nullable Signature signature) {
    Draft draft = Draft.of(new ConfigEdit.Task(stored.version(), main, subs));
    return editor.save(draft, List.of(stored), signature);
  }

  /** Others' changes to other rows of the task are no conflict. */
  private void requireUntouched(
      TaskVersion stored, long seen, Function<TaskVersion, List<?>> part) {
    if (seen != stored.version()
        && versions
            .find(stored.mainCode(), seen)
            .map(part)
            .filter(part.apply(stored)::equals)
            .isEmpty()) {
      throw EditConflict.ofTask(stored.mainCode(), seen, stored.version());
    }
  }

  private static List<SubRow> subsNamed(TaskVersion task, String code) {
    return task.subs().stream()
        .filter(sub -> Codes.fold(sub.subCode()).equals(Codes.fold(code)))
        .map(sub -> RowSecrets.mask(ConfigTable.SUB, sub))
        .toList();
  }

  private static void requireSameCode(String column, String before, String after) {
    if (!Codes.fold(before).equals(Codes.fold(after))) {
      throw new IceliftException(
          Fault.USAGE,
          column
              + " cannot be changed: watermarks and history are kept under it. Add a new row instead.");
    }
  }
}
