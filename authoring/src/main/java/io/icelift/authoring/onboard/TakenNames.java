package io.icelift.authoring.onboard;

import static java.util.stream.Collectors.groupingBy;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.CustomSql;
import io.icelift.config.MainRow;
import io.icelift.config.Names;
import io.icelift.config.ShardPatterns;
import io.icelift.config.SubRow;
import io.icelift.jdbc.dialect.TableOutline;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import io.icelift.store.Codes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sources, codes and targets that stored rows have, and that new ones must not take. */
final class TakenNames {
  private final MainRow main;
  private final List<SubRow> subs;
  private final Set<String> codes = new HashSet<>();
  private final Map<String, String> writers = new HashMap<>();

  TakenNames(MainRow main, List<SubRow> subs, List<SubRow> subsOfAllTasks) {
    this.main = main;
    this.subs = subs;
    subs.forEach(sub -> codes.add(Codes.fold(sub.subCode())));
    for (SubRow sub : subsOfAllTasks) {
      // A row that reads nothing creates or maintains its target, and a load may join it.
      if (Cells.text(sub.sourceTable()) != null || isQuery(sub.customSql())) {
        writers.put(
            folded(sub.targetTable()),
            Cells.trim(sub.mainCode()) + "/" + Cells.trim(ConfigTable.SUB.code(sub)));
      }
    }
  }

  /**
   * Those of a schema's tables that a row of the main task reads.
   *
   * @param ownSchema whether names without a schema mean these tables
   */
  Set<TableOutline> loadedFrom(String datasource, List<TableOutline> tables, boolean ownSchema) {
    Map<String, List<TableOutline>> byName =
        tables.stream().collect(groupingBy(table -> Codes.fold(table.name())));
    Set<TableOutline> loaded = new HashSet<>();
    for (SubRow sub : subs) {
      String sourceDb = Cells.text(sub.sourceDb()) == null ? main.sourceDb() : sub.sourceDb();
      if (!ShardPatterns.mayName(Codes.fold(sourceDb), datasource)) {
        continue;
      }
      List<List<String>> names =
          new Cells()
              .parse(
                  "source_table",
                  sub.sourceTable(),
                  text -> ShardPatterns.expand(Names.dotted(text)),
                  List.of());
      for (List<String> name : names) {
        if (name.size() > 2 || (name.size() == 1 && !ownSchema)) {
          continue;
        }
        String table = name.get(name.size() - 1);
        List<TableOutline> namesakes =
            byName.getOrDefault(Codes.fold(table), List.of()).stream()
                .filter(it -> name.size() == 1 || name.get(0).equalsIgnoreCase(it.schema()))
                .toList();
        namesakes.stream()
            .filter(it -> namesakes.size() == 1 || it.name().equals(table))
            .forEach(loaded::add);
      }
    }
    return loaded;
  }

  /** The sub-task, of any main task, that loads this table. */
  Optional<String> writerOf(String target) {
    return Optional.ofNullable(writers.get(folded(target)));
  }

  /** Takes the target, and gives this code or, if that is taken, one with a number. */
  String claim(String wanted, String target) {
    String code = wanted;
    for (int number = 2; !codes.add(code); number++) {
      code = wanted + "_" + number;
    }
    writers.put(folded(target), Cells.trim(main.mainCode()) + "/" + code);
    return code;
  }

  private static boolean isQuery(@Nullable String sql) {
    return new Cells()
        .parse(
            "custom_sql",
            sql,
            text ->
                SqlScripts.classify(text, SqlSyntax.SPARK, SqlSyntax.SPARK).orElse(null)
                    instanceof CustomSql.Query,
            false);
  }

  private static String folded(@Nullable String table) {
    return String.join(".", dotted(table)).toLowerCase(Locale.ROOT);
  }

  private static List<String> dotted(@Nullable String name) {
    return new Cells().parse("table", name, Names::dotted, List.of());
  }
}
