package io.icelift.processors;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.config.CustomSql;
import io.icelift.error.Problem;
import io.icelift.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Creates the namespaces and tables that {@code custom_sql} defines, in SQL or as declared tables.
 * It takes only what can be run again and again, and never loses a row.
 */
public final class CreateTableProcessor implements SubTaskProcessor {
  @Override
  public boolean match(EtlSubTaskConfig config) {
    return config.customSql() instanceof CustomSql.Declaration;
  }

  @Override
  public List<Problem> validate(EtlSubTaskConfig config) {
    List<Problem> problems =
        new ArrayList<>(
            UnusedColumns.withSource(
                config, "has no effect on CreateTable, which goes by custom_sql alone. Clear it."));
    CustomSql sql = config.customSql();
    if (sql instanceof CustomSql.Statements script) {
      script.statements().stream()
          .filter(statement -> !isRepeatable(Statement.of(statement, config.syntax())))
          .map(
              statement ->
                  new Problem(
                      "custom_sql",
                      statement,
                      "CreateTable runs CREATE NAMESPACE, CREATE TABLE, USE, and an ALTER TABLE that sets properties, the write order or the key. Run other statements with the General processor."))
          .forEach(problems::add);
    } else if (!(sql instanceof CustomSql.Declaration)) {
      problems.add(
          new Problem(
              "custom_sql",
              sql == null ? null : sql.text(),
              "write CREATE TABLE statements, or the YAML that declares a table."));
    }
    return problems;
  }

  @Override
  public void execute(IEngineSession session, EtlSubTaskConfig config) {
    if (config.customSql() instanceof CustomSql.Declaration tables) {
      session.declare(tables.yaml());
    } else if (config.customSql() instanceof CustomSql.Statements script) {
      for (String sql : script.statements()) {
        if (Statement.of(sql, config.syntax()) instanceof Statement.Create) {
          session.create(sql);
        } else {
          session.execute(sql);
        }
      }
    }
  }

  private static boolean isRepeatable(Statement statement) {
    return statement instanceof Statement.Create
        || statement instanceof Statement.Use
        || statement instanceof Statement.SetOnTable;
  }
}
