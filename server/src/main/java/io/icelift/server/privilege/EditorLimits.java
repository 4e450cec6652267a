package io.icelift.server.privilege;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.store.Codes;
import io.icelift.store.RowChange;
import io.icelift.store.TaskVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Judges changes to config rows, by whichever way they come. Ask it before the rows are validated:
 * validation creates the processors that they name.
 */
public final class EditorLimits {
  private static final Pattern BUILT_IN =
      Pattern.compile("|(?:general|createtable|aging|desensitize)(?:processor)?");

  /** They say when a row runs, and not what it does. */
  private static final Set<String> ORDER = Set.of("sort_order", "depends_on", "fail_fast");

  /** What a main task's row hands to its sub-tasks. */
  private static final Set<String> INHERITED = Set.of("engine_type", "source_db", "options");

  /** A change that takes an admin, and why. */
  public record Refusal(String row, String column, String reason) {
    @Override
    public String toString() {
      return "Only an admin may make this change to " + row + ": " + reason + ".";
    }
  }

  private EditorLimits() {}

  /** What an editor may not do of all that leads from the stored rows to these. */
  public static List<Refusal> of(TaskVersion stored, MainRow main, List<SubRow> subs) {
    String code = Cells.trim(main.mainCode());
    List<Refusal> refusals = new ArrayList<>();
    for (RowChange<MainRow> change :
        RowChange.between(ConfigTable.MAIN, stored.mains(), List.of(main))) {
      if (change.columns().contains("options")) {
        ReservedYaml.inOptions(main.options())
            .or(() -> newReference(change))
            .ifPresent(reason -> refusals.add(new Refusal(code, "options", reason)));
      }
      boolean switchedOn = change.columns().contains("task_status") && isOn(main.taskStatus());
      change.columns().stream()
          .filter(
              column -> INHERITED.contains(column) || (switchedOn && column.equals("task_status")))
          .findFirst()
          .ifPresent(
              column ->
                  subs.stream()
                      .filter(sub -> !isBuiltIn(sub))
                      .findFirst()
                      .ifPresent(
                          sub ->
                              refusals.add(
                                  new Refusal(
                                      code,
                                      column,
                                      "its sub-task "
                                          + sub.subCode()
                                          + " runs a processor class"))));
    }
    for (RowChange<SubRow> change : RowChange.between(ConfigTable.SUB, stored.subs(), subs)) {
      SubRow row = change.after();
      if (row != null && !isHarmless(change, row)) {
        String name = code + "/" + change.code();
        reserved(name, row)
            .or(() -> newReference(change).map(reason -> new Refusal(name, "options", reason)))
            .ifPresent(refusals::add);
      }
    }
    return refusals;
  }

  private static boolean isHarmless(RowChange<SubRow> change, SubRow row) {
    return change.before() != null
        && change.columns().stream()
            .allMatch(
                column ->
                    ORDER.contains(column)
                        || (column.equals("task_status") && !isOn(row.taskStatus())));
  }

  private static Optional<Refusal> reserved(String name, SubRow row) {
    if (!isBuiltIn(row)) {
      return Optional.of(
          new Refusal(name, "processor", "a processor class runs code on the server"));
    }
    if (Codes.fold(row.sourceTable()).contains("t_etl_v")) {
      return Optional.of(new Refusal(name, "source_table", "Icelift's own tables hold passwords"));
    }
    return Optional.ofNullable(Cells.text(row.customSql()))
        .flatMap(ReservedSql::inCustomSql)
        .map(reason -> new Refusal(name, "custom_sql", reason))
        .or(
            () ->
                ReservedYaml.inOptions(row.options())
                    .map(reason -> new Refusal(name, "options", reason)));
  }

  /** One that an admin has put into the row may stay where it is. */
  private static Optional<String> newReference(RowChange<?> change) {
    Set<String> approved = ReservedYaml.references(change.cellBefore("options"));
    return ReservedYaml.references(change.cellAfter("options")).stream()
        .filter(reference -> !approved.contains(reference))
        .map(reference -> reference + " reads the server's environment or files")
        .findFirst();
  }

  private static boolean isBuiltIn(SubRow row) {
    return BUILT_IN.matcher(Codes.fold(row.processor())).matches();
  }

  private static boolean isOn(@Nullable String status) {
    return new Cells().parse("task_status", status, Cells::flag, true);
  }
}
