package io.icelift.load;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.CustomSql;
import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.engine.Rows;
import io.icelift.error.Problem;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Value;
import io.icelift.sql.Variables;
import io.icelift.watermark.Mark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What can be told about a run's sub-tasks from their rows alone, before any of them starts. */
public final class Preflight {
  private final RunContext run;
  private final Map<String, List<EtlSubTaskConfig>> loadsByTarget = new HashMap<>();

  /** Takes every enabled sub-task of the main task, also those that this run leaves out. */
  public Preflight(RunContext run, List<EtlSubTaskConfig> enabled) {
    this.run = run;
    for (EtlSubTaskConfig config : enabled) {
      TableName target = config.target();
      if (target != null && isLoad(config)) {
        loadsByTarget.computeIfAbsent(target.folded(), name -> new ArrayList<>()).add(config);
      }
    }
  }

  /** Unknown or misplaced variables, and deletes that would hit another sub-task's rows. */
  public List<Problem> problemsOf(EtlSubTaskConfig config) {
    List<Problem> problems = new ArrayList<>();
    SourceRef source = config.source();
    try {
      if (config.customSql() instanceof CustomSql.Condition condition && source != null) {
        placeholders(config).fill(condition.sql(), source.syntax());
      }
      filledStatements(config);
    } catch (IllegalArgumentException e) {
      problems.add(new Problem("custom_sql", sqlOf(config), String.valueOf(e.getMessage())));
    }
    String scope = config.options().replaceWhere();
    try {
      if (scope != null) {
        run.variables().fill(scope, SqlSyntax.SPARK);
      }
    } catch (IllegalArgumentException e) {
      problems.add(new Problem("options.replace_where", scope, String.valueOf(e.getMessage())));
    }
    if (isLoad(config)) {
      problems.addAll(LoadRules.sharingProblems(config, otherWriters(config), run.fullRefresh()));
    }
    return problems;
  }

  /** The sub-task's SQL for the engine's parser; none for a condition or if a variable is bad. */
  public List<String> statementsOf(EtlSubTaskConfig config) {
    try {
      return filledStatements(config);
    } catch (IllegalArgumentException reportedByProblemsOf) {
      return List.of();
    }
  }

  /** The other sub-tasks that load the same target. */
  List<EtlSubTaskConfig> otherWriters(EtlSubTaskConfig config) {
    TableName target = config.target();
    List<EtlSubTaskConfig> writers =
        target == null ? List.of() : loadsByTarget.getOrDefault(target.folded(), List.of());
    return writers.stream().filter(other -> !other.key().equals(config.key())).toList();
  }

  RunContext run() {
    return run;
  }

  private List<String> filledStatements(EtlSubTaskConfig config) {
    if (config.customSql() instanceof CustomSql.Statements script) {
      return script.statements().stream()
          .map(sql -> run.variables().fill(sql, SqlSyntax.SPARK))
          .toList();
    }
    if (config.customSql() instanceof CustomSql.Query query) {
      Variables variables = placeholders(config);
      if (config.source() != null) {
        variables = variables.with(Variables.SOURCE, new Value.Name(Rows.Query.SOURCE_VIEW));
      }
      return List.of(variables.fill(query.sql(), SqlSyntax.SPARK));
    }
    return List.of();
  }

  private Variables placeholders(EtlSubTaskConfig config) {
    if (!LoadRules.isIncremental(config)) {
      return run.variables();
    }
    Value any = new Value.Point(new Mark(Mark.Kind.DATE, 0), run.zone());
    return run.variables().with(Variables.WATERMARK_FROM, any).with(Variables.WATERMARK_TO, any);
  }

  private static boolean isLoad(EtlSubTaskConfig config) {
    return config.customSql() instanceof CustomSql.Query
        || (config.source() != null && !(config.customSql() instanceof CustomSql.Statements));
  }

  private static String sqlOf(EtlSubTaskConfig config) {
    if (config.customSql() instanceof CustomSql.Statements script) {
      return String.join("; ", script.statements());
    }
    if (config.customSql() instanceof CustomSql.Query query) {
      return query.sql();
    }
    return config.customSql() instanceof CustomSql.Condition condition ? condition.sql() : "";
  }
}
