package io.icelift.processors;

import static java.util.stream.Collectors.joining;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.Transform;
import io.icelift.config.CustomSql;
import io.icelift.error.Problem;
import io.icelift.load.LoadRules;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Does what {@code custom_sql} says: copies, filters, queries, or runs statements. */
public final class GeneralProcessor implements SubTaskProcessor {
  @Override
  public boolean match(EtlSubTaskConfig config) {
    return true;
  }

  @Override
  public List<Problem> validate(EtlSubTaskConfig config) {
    if (config.customSql() instanceof CustomSql.Statements) {
      return loadColumns(config);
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

  /** Options are left alone, as they may be the main task's defaults. */
  private static List<Problem> loadColumns(EtlSubTaskConfig config) {
    return Stream.of(
            Map.entry("incr_field", Objects.toString(config.incrField(), "")),
            Map.entry("write_mode", Objects.toString(config.writeMode(), "")),
            Map.entry("key_fields", String.join(", ", config.keyFields())),
            Map.entry(
                "partition_by",
                config.partitionBy().stream().map(Object::toString).collect(joining(", "))))
        .filter(cell -> !cell.getValue().isEmpty())
        .map(
            cell ->
                new Problem(
                    cell.getKey(),
                    cell.getValue(),
                    "has no effect on statements, which run as written. Clear it, or make custom_sql a query."))
        .toList();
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
