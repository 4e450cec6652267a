package io.icelift.store;

import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.ShardPatterns;
import io.icelift.config.SubRow;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A main task's rows as they were at one moment.
 *
 * @param subs also those that are switched off
 * @param datasources all of them, not only those that the task names
 */
public record TaskRows(MainRow main, List<SubRow> subs, List<DatasourceRow> datasources) {
  public TaskRows {
    subs = List.copyOf(subs);
    datasources = List.copyOf(datasources);
  }

  /** Whether a sub-task's {@code source_db}, or a qualified name in its SQL, is this datasource. */
  public Predicate<SubRow> usersOf(String datasource) {
    String name = Codes.fold(datasource);
    Pattern qualifier = Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name) + "[`\"]?\\s*\\.");
    return sub ->
        ShardPatterns.mayName(
                Codes.fold(Cells.text(sub.sourceDb()) == null ? main.sourceDb() : sub.sourceDb()),
                name)
            || (sub.customSql() != null && qualifier.matcher(sub.customSql()).find());
  }
}
