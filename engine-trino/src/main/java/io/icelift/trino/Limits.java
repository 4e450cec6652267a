package io.icelift.trino;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.CustomSql;
import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.config.WriteMode;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.sql.Statement;
import io.icelift.trino.table.Aging;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a row can ask for that Trino cannot do, or not safely. */
final class Limits {
  private static final String OR_SPARK = ", or use engine_type SPARK.";

  private Limits() {}

  static List<Problem> of(EtlSubTaskConfig config) {
    List<Problem> problems = new ArrayList<>();
    TableName target = config.target();
    if (target != null) {
      nameProblem("target_table", target).ifPresent(problems::add);
    }
    if (config.source() instanceof SourceRef.Lake lake) {
      nameProblem("source_table", lake.name()).ifPresent(problems::add);
      boolean mayUpsert =
          config.writeMode() == WriteMode.UPSERT
              || (config.writeMode() == null && config.incrField() != null);
      if (mayUpsert && config.keyFields().isEmpty()) {
        problems.add(
            new Problem(
                "key_fields",
                null,
                "Trino does not show a lake table's key. Name it, or set write_mode to append."));
      }
    } else if (config.source() != null && !(config.source() instanceof SourceRef.Database)) {
      problems.add(noShards(config.source()));
    }
    boolean loads = config.source() != null || config.customSql() instanceof CustomSql.Query;
    if (loads && !config.options().tableProperties().isEmpty()) {
      problems.add(
          new Problem(
              "options.table_properties",
              String.join(", ", config.options().tableProperties().keySet()),
              "Trino cannot set these. Remove the option" + OR_SPARK));
    }
    if (config.customSql() instanceof CustomSql.Statements script) {
      script.statements().stream()
          .filter(Limits::keepsLastSnapshots)
          .forEach(sql -> problems.add(new Problem("custom_sql", sql, Aging.NO_RETAIN_LAST)));
    }
    return problems;
  }

  private static boolean keepsLastSnapshots(String sql) {
    try {
      if (Statement.of(sql) instanceof Statement.Call call
          && call.procedure()
              .get(call.procedure().size() - 1)
              .equalsIgnoreCase("expire_snapshots")) {
        for (int i = 0; i < call.arguments().size(); i++) {
          Statement.Argument argument = call.arguments().get(i);
          if (argument.name() == null ? i == 2 : "retain_last".equals(argument.name())) {
            return argument.sql().matches("[2-9]|\\d{2,}");
          }
        }
      }
      return false;
    } catch (IllegalArgumentException forItsProcessorToReport) {
      return false;
    }
  }

  /** Spark tells sub-tasks' rows apart by their files' names, which Trino chooses itself. */
  static void check(LoadPlan plan) {
    if (plan.matching() instanceof Matching.ByContent append
        && !append.otherWriters().isEmpty()
        && plan.scope() == null) {
      throw new Problem(
              "options.replace_where",
              null,
              "on Trino, an append into a table that other sub-tasks load must say which rows are its own. Set it"
                  + OR_SPARK)
          .failure();
    }
  }

  static Problem noShards(SourceRef source) {
    return new Problem(
        "source_table",
        source.toString(),
        "on Trino, a load reads one table. Write a query over the shards" + OR_SPARK);
  }

  static IceliftException noDeclarations() {
    return new IceliftException(
        Fault.CONFIG,
        "Trino cannot set the keys and properties that a table's YAML declares. Write CREATE TABLE in Trino's SQL"
            + OR_SPARK);
  }

  /** Under such a name, Trino would mean another table than Spark does. */
  private static Optional<Problem> nameProblem(String column, TableName name) {
    return name.namespace().size() == 1
            && name.toString().equals(name.folded())
            && !name.table().contains("$")
        ? Optional.empty()
        : Optional.of(
            new Problem(
                column,
                name.toString(),
                "Trino knows only catalog.schema.table, in lower case and without $. Write it so"
                    + OR_SPARK));
  }
}
