package io.icelift.run;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.config.MainTask;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.store.Codes;
import io.icelift.store.TaskRows;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A main task's rows, parsed. */
final class ParsedTask {
  private final TaskRows rows;
  private final MainTask main;
  private final Datasources datasources;
  private final SubTaskParser parser;
  private final Set<String> subCodes = new TreeSet<>();
  private final Set<String> foldedSubCodes = new HashSet<>();

  ParsedTask(TaskRows rows, MainTask main, Engine engine) {
    this.rows = rows;
    this.main = main;
    this.datasources = engine.datasources(rows.datasources());
    this.parser = new SubTaskParser(main, datasources, engine.catalogs());
    rows.subs().stream()
        .map(row -> Cells.text(row.subCode()))
        .filter(Objects::nonNull)
        .forEach(subCodes::add);
    subCodes.forEach(code -> foldedSubCodes.add(Codes.fold(code)));
  }

  MainTask main() {
    return main;
  }

  Datasources datasources() {
    return datasources;
  }

  /**
   * The rows that are switched on, each with the problems of its cells and of its place among the
   * others.
   */
  List<SubTaskParser.Parsed> enabled() {
    List<SubRow> enabled =
        rows.subs().stream().filter(row -> !SubTaskParser.isSwitchedOff(row)).toList();
    if (enabled.size() > MainTask.MOST_SUB_TASKS) {
      throw new IceliftException(
          Fault.USAGE,
          "Main task "
              + main.code()
              + " has "
              + enabled.size()
              + " sub-tasks, more than the limit of "
              + MainTask.MOST_SUB_TASKS
              + ". Split it.");
    }
    Set<String> repeatedCodes = repeated(enabled.stream().map(SubRow::subCode));
    Map<String, Predicate<SubRow>> ambiguous = new TreeMap<>();
    repeated(rows.datasources().stream().map(DatasourceRow::sourceDb))
        .forEach(name -> ambiguous.put(name, rows.usersOf(name)));
    return enabled.stream()
        .map(
            row -> {
              SubTaskParser.Parsed parsed = parser.parse(row);
              List<Problem> problems = new ArrayList<>(parsed.problems());
              if (repeatedCodes.contains(Codes.fold(row.subCode()))) {
                problems.add(
                    new Problem(
                        "sub_code",
                        parsed.config().subCode(),
                        "another row of this main task has the same code, ignoring case. Rename one."));
              }
              ambiguous.forEach(
                  (name, users) -> {
                    if (users.test(row)) {
                      problems.add(
                          new Problem(
                              "source_db",
                              name,
                              "t_etl_v2_datasource has several rows of this name, ignoring case. Rename or delete all but one."));
                    }
                  });
              return new SubTaskParser.Parsed(parsed.config(), parsed.optionKeys(), problems);
            })
        .toList();
  }

  Stream<SubTaskParser.Parsed> switchedOff() {
    return rows.subs().stream().filter(SubTaskParser::isSwitchedOff).map(parser::parse);
  }

  /** Whether any row has this code, switched on or off. */
  boolean has(String subCode) {
    return foldedSubCodes.contains(Codes.fold(subCode));
  }

  String noSuchSubTask(String subCode) {
    return "main task "
        + main.code()
        + " has no such sub-task. "
        + Suggestions.forName(subCode, subCodes);
  }

  private static Set<String> repeated(Stream<@Nullable String> codes) {
    Set<String> seen = new HashSet<>();
    return codes
        .map(Codes::fold)
        .filter(code -> !code.isEmpty() && !seen.add(code))
        .collect(toSet());
  }
}
