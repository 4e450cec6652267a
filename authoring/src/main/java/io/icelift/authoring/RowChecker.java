package io.icelift.authoring;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.config.Check;
import io.icelift.config.ConfigTable;
import io.icelift.config.Cron;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.config.MainRow;
import io.icelift.config.SecretReferences;
import io.icelift.config.SubRow;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.settings.Settings;
import io.icelift.sql.Variables;
import io.icelift.store.TaskRows;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a run would refuse in a task's rows, as far as that takes no engine, source or lake.
 * The syntax of SQL is left to {@code plan}.
 */
public final class RowChecker {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\s*(\\w{1,200})\\s*}");
  private static final Pattern SECRET = Pattern.compile("\\$\\{(?:env|file):[^}]+}");

  private final Settings settings;
  private final Function<Engine, EtlV2MainRunner> runners;

  /** Takes a way to make the runner, which knows the processors. */
  public RowChecker(Settings settings, Function<Engine, EtlV2MainRunner> runners) {
    this.settings = settings;
    this.runners = runners;
  }

  /**
   * The problems of the rows, with the main task switched on.
   *
   * @param storedSubs the catalogs that they name count as known: Spark's configuration may define
   *     them
   */
  List<Finding> problems(TaskRows rows, List<SubRow> storedSubs) {
    Cells cells = new Cells();
    cells.parse("schedule_cron", rows.main().scheduleCron(), Cron::parse);
    return Stream.concat(
            cells.problems().stream().map(it -> Finding.of(Cells.trim(rows.main().mainCode()), it)),
            problemsOfARun(rows, storedSubs).stream())
        .toList();
  }

  private List<Finding> problemsOfARun(TaskRows rows, List<SubRow> storedSubs) {
    String mainCode = Cells.trim(rows.main().mainCode());
    MainRow main = ConfigTable.MAIN.with(rows.main(), "task_status", null);
    TaskRows filled =
        new TaskRows(
            ConfigTable.MAIN.with(main, "options", withParameters(main.options())),
            rows.subs().stream().map(RowChecker::withParameters).toList(),
            rows.datasources().stream().map(RowChecker::withSecrets).toList());
    try {
      return runners.apply(new OfflineEngine(settings, filled, storedSubs)).check(filled).stream()
          .map(found -> Finding.of(mainCode + "/" + found.subCode(), found.problem()))
          .toList();
    } catch (IceliftException e) {
      if (e.fault() != Fault.USAGE) {
        throw e;
      }
      return List.of(new Finding(mainCode, null, e.getMessage()));
    }
  }

  static List<Finding> problems(DatasourceRow row) {
    String name = Cells.trim(row.sourceDb());
    try {
      new Datasources(List.of(withSecrets(row))).find(name);
      return List.of();
    } catch (IceliftException e) {
      return List.of(new Finding("datasource " + name, null, e.getMessage()));
    }
  }

  /** The variables in a row's SQL that only {@code --param} can give. */
  static List<String> parameters(SubRow row) {
    return VARIABLE
        .matcher(requireNonNullElse(row.customSql(), ""))
        .results()
        .map(match -> match.group(1))
        .filter(RowChecker::isParameter)
        .distinct()
        .toList();
  }

  private static boolean isParameter(String name) {
    return !Variables.BUILT_IN.contains(name.toLowerCase(Locale.ROOT))
        && !name.equalsIgnoreCase(Check.TARGET);
  }

  private static SubRow withParameters(SubRow row) {
    SubRow filled = ConfigTable.SUB.with(row, "custom_sql", withParameters(row.customSql()));
    return ConfigTable.SUB.with(filled, "options", withParameters(row.options()));
  }

  private static @Nullable String withParameters(@Nullable String cell) {
    return cell == null
        ? null
        : VARIABLE
            .matcher(cell)
            .replaceAll(match -> isParameter(match.group(1)) ? match.group(1) : "$0");
  }

  /** The variables and files that references name need only exist where the task runs. */
  private static DatasourceRow withSecrets(DatasourceRow row) {
    Map<String, String> cells = ConfigTable.DATASOURCE.cells(row);
    cells.computeIfPresent(
        "jdbc_url", (column, url) -> SecretReferences.isReference(url) ? resolvedOrAny(url) : url);
    cells.replaceAll((column, cell) -> SECRET.matcher(cell).replaceAll("x"));
    return ConfigTable.DATASOURCE.row(cells);
  }

  /** The kind of database decides how a condition is read. */
  private static String resolvedOrAny(String url) {
    try {
      return SecretReferences.resolve(url.strip()).startsWith("jdbc:postgresql:")
          ? "jdbc:postgresql:"
          : "jdbc:mysql:";
    } catch (IllegalArgumentException unset) {
      return "jdbc:mysql:";
    }
  }
}
