package io.icelift.config;

import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import java.util.function.Function;

/** Gives the built-in options their types and defaults. */
final class TaskOptionsParser {
  private static final int DEFAULT_RETRIES = 2;

  private TaskOptionsParser() {}

  static TaskOptions parse(OptionValues values) {
    return new TaskOptions(
        values.scalar("lookback", TaskOptionsParser::lookback, Lookback.DEFAULT),
        values.scalar(
            "on_change",
            text -> Cells.choice(text, TaskOptions.OnChange.class),
            TaskOptions.OnChange.REREAD),
        values.scalar("sync_deletes", Cells::flag, false),
        values.scalar("replace_where", text -> SqlScripts.condition(text, SqlSyntax.SPARK)),
        values.scalar("allow_empty", Cells::flag, false),
        values.scalar("adopt_target", Cells::flag, true),
        values.names("columns"),
        values.names("exclude_columns"),
        values.map("column_types", TypeNames::parse),
        ColumnOptions.parse(values),
        values.scalar(
            "invalid_values",
            text -> Cells.choice(text, TaskOptions.InvalidValues.class),
            TaskOptions.InvalidValues.FAIL),
        values.scalar(
            "schema_drift",
            text -> Cells.choice(text, TaskOptions.SchemaDrift.class),
            TaskOptions.SchemaDrift.EVOLVE),
        values.scalar("upkeep", Cells::flag, true),
        values.scalar("split_by", Names::unquote),
        values.scalar("retries", text -> Cells.integer(text, 0, 100), DEFAULT_RETRIES),
        values.scalar("timeout", Durations::parsePositive),
        values.map("table_properties", Function.identity()),
        values.checks(),
        values.except(TaskOptions.KEYS));
  }

  private static Lookback lookback(String text) {
    return text.matches("[1-9]\\d{0,17}")
        ? new Lookback(Lookback.DEFAULT.time(), Long.parseLong(text))
        : new Lookback(Durations.parse(text), 0);
  }
}
