package io.icelift.authoring;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.error.Problem;
import io.icelift.store.Codes;
import io.icelift.store.RowSecrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes an editor's rows fit for their table, and collects what cannot be made so. */
final class StorableRows {
  private static final int LONGEST_NAME = 255;
  private static final Set<String> FLAGS = Set.of("task_status", "fail_fast");
  private static final Set<String> NUMBERS = Set.of("sort_order", "concurrency", "max_connections");
  private static final Set<String> NAMES =
      Set.of(
          "source_db",
          "username",
          "main_code",
          "engine_type",
          "schedule_cron",
          "sub_code",
          "incr_field",
          "processor",
          "write_mode");

  private final List<Finding> errors = new ArrayList<>();

  List<Finding> errors() {
    return errors;
  }

  /**
   * The wanted rows, in each of which only the cells that differ from the stored row's are looked
   * at.
   */
  <R extends Record> List<R> of(
      ConfigTable<R> table, @Nullable String mainCode, List<R> wanted, List<R> stored) {
    Map<String, R> storedByCode = new HashMap<>();
    stored.forEach(row -> storedByCode.put(Codes.fold(table.code(row)), row));
    Set<R> unchanged = new HashSet<>(stored);
    Map<String, R> seen = new HashMap<>();
    List<R> rows = new ArrayList<>();
    for (R row : wanted) {
      String code = Cells.trim(table.code(row));
      String name = Finding.nameOf(table, mainCode, code);
      R namesake = seen.put(Codes.fold(code), row);
      if (namesake != null && !(unchanged.contains(row) && unchanged.contains(namesake))) {
        errors.add(
            Finding.of(
                name,
                new Problem(
                    table.codeColumn(),
                    code,
                    "another row has the same code, ignoring case. Rename or remove one.")));
      }
      rows.add(
          unchanged.contains(row) ? row : of(table, name, row, storedByCode.get(Codes.fold(code))));
    }
    return rows;
  }

  private <R extends Record> R of(ConfigTable<R> table, String name, R wanted, @Nullable R stored) {
    Cells problems = new Cells();
    Map<String, String> cells = table.cells(wanted);
    if (Cells.text(table.code(wanted)) == null) {
      problems.refuse(table.codeColumn(), null, "give the row a name.");
    }
    for (String column : table.columns()) {
      String old = stored == null ? null : table.cell(stored, column);
      cells.computeIfPresent(
          column,
          (same, cell) -> cell.equals(old) ? cell : cell(table, column, cell, old, problems));
    }
    problems.problems().forEach(problem -> errors.add(Finding.of(name, problem)));
    return table.row(cells);
  }

  private static @Nullable String cell(
      ConfigTable<?> table, String column, String cell, @Nullable String stored, Cells problems) {
    if (FLAGS.contains(column)) {
      return problems.parse(column, cell, text -> Cells.flag(withoutDecimals(text)) ? "1" : "0");
    }
    if (NUMBERS.contains(column)) {
      return problems.parse(column, cell, StorableRows::wholeNumber);
    }
    if (NAMES.contains(column) && cell.length() > LONGEST_NAME) {
      problems.refuse(column, cell, "longer than " + LONGEST_NAME + " characters. Shorten it.");
    }
    Optional<String> unmasked = RowSecrets.unmask(table, column, cell, stored);
    if (unmasked.isEmpty()) {
      problems.refuse(
          column,
          RowSecrets.mask(table, column, cell),
          "*** stands for a secret that the stored row does not have in this place. Write ${env:NAME}, ${file:PATH} or the secret itself.");
    }
    return unmasked.orElse(cell);
  }

  /** A spreadsheet may show 5 as 5.00. Three zeros could be a group of thousands. */
  private static String withoutDecimals(String text) {
    return text.replaceFirst("[.,]00?$", "");
  }

  private static String wholeNumber(String text) {
    try {
      return Integer.toString(Integer.parseInt(withoutDecimals(text)));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "write a whole number, in digits only. In a spreadsheet, format the column as Text or General.",
          e);
    }
  }
}
