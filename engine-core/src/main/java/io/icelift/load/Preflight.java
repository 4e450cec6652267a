package io.icelift.load;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.Check;
import io.icelift.config.CustomSql;
import io.icelift.config.SourceRef;
import io.icelift.config.SubTaskParser;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.Prospect;
import io.icelift.error.Problem;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Value;
import io.icelift.sql.Variables;
import io.icelift.watermark.Mark;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be told about a run's sub-tasks from their rows alone, before any of them starts. */
public final class Preflight {
  private static final Value PLACEHOLDER = new Value.Numeric("1");

  private final RunContext run;
  private final Map<TaskKey, Integer> placeAmongWriters = new HashMap<>();
  private final Map<String, List<EtlSubTaskConfig>> loadsByTarget = new HashMap<>();

  /**
   * Takes every enabled sub-task that may load, also those that this run leaves out. One that is
   * invalid today counts too: its rows are in the target all the same.
   */
  public Preflight(RunContext run, List<EtlSubTaskConfig> mayLoad) {
    this.run = run;
    for (EtlSubTaskConfig config : mayLoad) {
      TableName target = config.target();
      if (target != null && !(config.customSql() instanceof CustomSql.Statements)) {
        List<EtlSubTaskConfig> writers =
            loadsByTarget.computeIfAbsent(target.folded(), name -> new ArrayList<>());
        placeAmongWriters.put(config.key(), writers.size());
        writers.add(config);
      }
    }
  }

  /**
   * A cell's SQL, for the engine's parser.
   *
   * @param text as in the row
   * @param statements with variables filled in, as far as they can be; none if not the engine's
   * @param problem a variable that is unknown or misplaced, and has a placeholder
   */
  public record Sql(
      String column, String text, List<String> statements, @Nullable Problem problem) {}

  public Sql customSql(SubTaskParser.Parsed row) {
    EtlSubTaskConfig config = row.config();
    CustomSql sql = config.customSql();
    if (sql instanceof CustomSql.Statements script) {
      return fill("custom_sql", script.statements(), run.variables(), config.syntax());
    }
    if (sql instanceof CustomSql.Query query) {
      return fill(
          "custom_sql",
          List.of(query.sql()),
          placeholders(row, config.syntax(), row.namesSource()),
          config.syntax());
    }
    SourceRef source = config.source();
    SqlSyntax syntax = source == null ? config.syntax() : source.syntax();
    Sql condition =
        fill(
            "custom_sql",
            sql instanceof CustomSql.Condition it ? List.of(it.sql()) : List.of(),
            placeholders(row, syntax, false),
            syntax);
    return new Sql(condition.column(), condition.text(), List.of(), condition.problem());
  }

  public Sql replaceWhere(EtlSubTaskConfig config) {
    Sql scope =
        fill(
            "options.replace_where",
            Stream.ofNullable(config.options().replaceWhere()).toList(),
            run.variables(),
            config.syntax());
    return new Sql(
        scope.column(),
        scope.text(),
        scope.statements().stream().map(sql -> "SELECT 1 WHERE (" + sql + ")").toList(),
        scope.problem());
  }

  /** The query of each {@code sql} check. */
  public List<Sql> checkQueries(EtlSubTaskConfig config) {
    Variables variables = run.variables().with(Check.TARGET, new Value.Name(Prospect.VIEW));
    List<Sql> queries = new ArrayList<>();
    for (Check check : config.options().checks()) {
      if (check.rule() instanceof Check.Sql sql) {
        queries.add(fill("options.checks", List.of(sql.query()), variables, config.syntax()));
      }
    }
    return queries;
  }

  /** Deletes that would hit another sub-task's rows. */
  public List<Problem> sharingProblems(SubTaskParser.Parsed row) {
    EtlSubTaskConfig config = row.config();
    // These cells decide what the row deletes.
    return !placeAmongWriters.containsKey(config.key())
            || row.isBad("incr_field", "write_mode", "options.replace_where")
        ? List.of()
        : LoadRules.sharingProblems(config, otherWriters(config), run.fullRefresh());
  }

  /** The other sub-tasks that load the same target. A view, as thousands may each ask. */
  List<EtlSubTaskConfig> otherWriters(EtlSubTaskConfig config) {
    TableName target = config.target();
    List<EtlSubTaskConfig> writers =
        target == null ? List.of() : loadsByTarget.getOrDefault(target.folded(), List.of());
    int own = placeAmongWriters.getOrDefault(config.key(), writers.size());
    // A processor may load another target than its row names.
    if (own >= writers.size() || !writers.get(own).key().equals(config.key())) {
      return writers;
    }
    return new AbstractList<>() {
      @Override
      public EtlSubTaskConfig get(int index) {
        return writers.get(index < own ? index : index + 1);
      }

      @Override
      public int size() {
        return writers.size() - 1;
      }
    };
  }

  RunContext run() {
    return run;
  }

  private static Sql fill(
      String column, List<String> statements, Variables variables, SqlSyntax syntax) {
    String text = String.join("; ", statements);
    List<String> filled = new ArrayList<>();
    Problem problem = null;
    for (String sql : statements) {
      try {
        filled.add(variables.fill(sql, syntax));
      } catch (IllegalArgumentException e) {
        problem =
            problem == null ? new Problem(column, text, String.valueOf(e.getMessage())) : problem;
        filled.add(withPlaceholders(sql, variables, syntax));
      }
    }
    return new Sql(column, text, filled, problem);
  }

  private static String withPlaceholders(String sql, Variables known, SqlSyntax syntax) {
    Variables variables = known;
    for (String name : Variables.usedIn(sql, syntax)) {
      try {
        known.valueOf(name);
      } catch (IllegalArgumentException unknown) {
        variables = variables.with(name, PLACEHOLDER);
      }
    }
    try {
      return variables.fill(sql, syntax);
    } catch (IllegalArgumentException misplaced) {
      return sql;
    }
  }

  private Variables placeholders(SubTaskParser.Parsed row, SqlSyntax syntax, boolean hasSource) {
    Mark any =
        LoadRules.isIncremental(row.config()) || row.isBad("incr_field")
            ? new Mark(Mark.Kind.DATE, 0)
            : null;
    return run.variables(syntax, hasSource, any, any);
  }
}
