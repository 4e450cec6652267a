package io.icelift.processors;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.Transform;
import io.icelift.config.ColumnOptions;
import io.icelift.config.CustomSql;
import io.icelift.error.Problem;
import io.icelift.load.LoadRules;
import java.util.List;

/** Does what {@code custom_sql} says: copies, filters, queries, or runs statements. */
public final class GeneralProcessor implements SubTaskProcessor {
  @Override
  public boolean match(EtlSubTaskConfig config) {
    return true;
  }

  @Override
  public boolean appliesMasks() {
    return true;
  }

  @Override
  public List<Problem> validate(EtlSubTaskConfig config) {
    ColumnOptions columns = config.options().columnOptions();
    if (config.customSql() instanceof CustomSql.Statements && !columns.masks().isEmpty()) {
      return List.of(
          new Problem(
              "options.mask",
              columns.masksText(),
              "statements run as written and would ignore it. Make custom_sql a query, or write mask: null in this row's options."));
    }
    if (config.customSql() instanceof CustomSql.Statements) {
      return UnusedColumns.ofLoad(
          config,
          "has no effect on statements, which run as written. Clear it, or make custom_sql a query.");
    }
    if (config.customSql() instanceof CustomSql.Declaration tables) {
      return List.of(
          new Problem(
              "custom_sql",
              tables.yaml(),
              "is the YAML of a table. Set processor to CreateTable, or clear it."));
    }
    List<Problem> problems = LoadRules.problems(config, transform(config));
    if (config.customSql() instanceof CustomSql.Condition condition && config.source() == null) {
      return problems.stream()
          .map(
              problem ->
                  problem.column().equals("source_table") ? nothingToFilter(condition) : problem)
          .toList();
    }
    return problems;
  }

  @Override
  public void execute(IEngineSession session, EtlSubTaskConfig config) {
    if (config.customSql() instanceof CustomSql.Statements script) {
      script.statements().forEach(session::execute);
    } else {
      session.load(config, transform(config));
    }
  }

  private static Problem nothingToFilter(CustomSql.Condition condition) {
    return new Problem(
        "source_table",
        null,
        "custom_sql starts with '"
            + condition.sql().strip().split("\\s", 2)[0]
            + "', so it was read as a condition on source_table. Correct that word if you meant a query or a statement, or name the table to filter.");
  }

  private static Transform transform(EtlSubTaskConfig config) {
    if (config.customSql() instanceof CustomSql.Query query) {
      return Transform.sql(query.sql());
    }
    if (config.customSql() instanceof CustomSql.Condition condition) {
      return Transform.where(condition.sql());
    }
    return Transform.copy();
  }
}
