package io.icelift.config;

import io.icelift.EtlSubTaskConfig;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the rows of one main task's sub-tasks. */
public final class SubTaskParser {
  private final MainTask main;
  private final Datasources datasources;
  private final Map<String, String> catalogs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public SubTaskParser(MainTask main, Datasources datasources, Set<String> catalogs) {
    this.main = main;
    this.datasources = datasources;
    catalogs.forEach(catalog -> this.catalogs.put(catalog, catalog));
  }

  /**
   * A row, as far as it could be read.
   *
   * @param config has the default for each bad cell, so that it still tells what depends on the
   *     row. It must not run unless there are no problems.
   * @param optionKeys those in its own {@code options}, also the ones set to null
   */
  public record Parsed(EtlSubTaskConfig config, Set<String> optionKeys, List<Problem> problems) {
    public Parsed {
      optionKeys = Set.copyOf(optionKeys);
      problems = List.copyOf(problems);
    }

    /** Whether one of these cells, or the cell that holds one of these options, was refused. */
    public boolean isBad(String... columns) {
      return problems.stream()
          .map(Problem::column)
          .anyMatch(
              bad -> Stream.of(columns).anyMatch(it -> it.equals(bad) || it.startsWith(bad + ".")));
    }

    /** Whether the row names a source_table, be it usable or not. */
    public boolean namesSource() {
      return config.source() != null || isBad("source_table", "source_db");
    }
  }

  /** Whether a row is switched off. One whose status cannot be read is not, and gets reported. */
  public static boolean isSwitchedOff(SubRow row) {
    return !new Cells().parse("task_status", row.taskStatus(), Cells::flag, true);
  }

  public Parsed parse(SubRow row) {
    Cells cells = new Cells();
    String subCode = Objects.requireNonNullElse(Cells.text(row.subCode()), "");
    if (subCode.isEmpty()) {
      cells.refuse("sub_code", null, "give the sub-task a name.");
    }
    cells.parse("task_status", row.taskStatus(), Cells::flag);
    SourceRef source = source(row, cells);
    SqlSyntax engineSyntax = main.engineType().syntax();
    SqlSyntax syntax = source == null ? engineSyntax : source.syntax();
    OptionValues options = OptionValues.parse(row.options(), cells);
    EtlSubTaskConfig config =
        new EtlSubTaskConfig(
            main.code(),
            subCode,
            source,
            cells.parse("target_table", row.targetTable(), text -> lakeTable(Names.dotted(text))),
            cells.parse("incr_field", row.incrField(), SubTaskParser::column),
            cells
                .parse(
                    "custom_sql",
                    row.customSql(),
                    text -> SqlScripts.classify(text, syntax, engineSyntax),
                    Optional.<CustomSql>empty())
                .orElse(null),
            Cells.text(row.processor()),
            cells.parse(
                "sort_order",
                row.sortOrder(),
                text -> Cells.integer(text, Integer.MIN_VALUE, Integer.MAX_VALUE),
                0),
            cells.parse("depends_on", row.dependsOn(), Names::list, List.of()),
            cells.parse("fail_fast", row.failFast(), Cells::flag, false),
            cells.parse("key_fields", row.keyFields(), Names::list, List.of()),
            cells.parse("write_mode", row.writeMode(), text -> Cells.choice(text, WriteMode.class)),
            cells.parse("partition_by", row.partitionBy(), PartitionTerms::parse, List.of()),
            TaskOptionsParser.parse(options.over(main.options())),
            engineSyntax);
    return new Parsed(config, options.keys(), cells.problems());
  }

  private @Nullable SourceRef source(SubRow row, Cells cells) {
    List<String> name = cells.parse("source_table", row.sourceTable(), Names::dotted);
    if (name == null) {
      return null;
    }
    if (name.size() > 2) {
      return cells.parse(
          "source_table",
          row.sourceTable(),
          text -> new SourceRef.Lake(lakeTable(name), main.engineType().syntax()));
    }
    String sourceDb = Cells.text(row.sourceDb()) == null ? main.sourceDb() : row.sourceDb();
    if (sourceDb == null) {
      cells.refuse(
          "source_db",
          null,
          "source_table "
              + String.join(".", name)
              + " needs a datasource. Name one here or in the main task; a lake table is written catalog.namespace.table.");
    }
    List<List<String>> tables =
        cells.parse("source_table", row.sourceTable(), text -> ShardPatterns.expand(name));
    return tables == null
        ? null
        : cells.parse("source_db", sourceDb, text -> inDatabase(text, name, tables));
  }

  private SourceRef inDatabase(String sourceDb, List<String> name, List<List<String>> tables) {
    boolean several = ShardPatterns.isPattern(sourceDb) && !datasources.names().contains(sourceDb);
    if (!several && name.stream().noneMatch(ShardPatterns::hasRange)) {
      return new SourceRef.Database(datasource(sourceDb), name);
    }
    List<String> names =
        several ? ShardPatterns.datasources(sourceDb, datasources.names()) : List.of(sourceDb);
    return new SourceRef.Sharded(
        sourceDb + "." + String.join(".", name),
        names.stream().map(this::datasource).toList(),
        tables);
  }

  private Datasource datasource(String name) {
    try {
      return datasources
          .find(name)
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      (onTrino()
                              ? "Trino has no MySQL or PostgreSQL catalog of this name. "
                              : "t_etl_v2_datasource has no such row. ")
                          + Suggestions.forName(name, datasources.names())));
    } catch (IceliftException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private TableName lakeTable(List<String> name) {
    if (name.size() < 3) {
      throw new IllegalArgumentException(
          "a lake table is written catalog.namespace.table, like "
              + catalogs.keySet().stream().findFirst().orElse("iceberg")
              + ".ods.orders.");
    }
    String catalog = catalogs.get(name.get(0));
    if (catalog == null) {
      throw new IllegalArgumentException(
          name.get(0)
              + (onTrino()
                  ? " is not an Iceberg catalog of Trino. "
                  : " is not a catalog in the settings or in Spark's configuration. ")
              + Suggestions.forName(name.get(0), catalogs.keySet()));
    }
    // Catalogs build the table's location from its name.
    if (name.stream().anyMatch(part -> part.matches("(?s).*[/\\\\:;.\\p{Cntrl}].*"))) {
      throw new IllegalArgumentException(
          "a part of a lake table's name cannot hold / \\ : ; or a dot. Rename it.");
    }
    return new TableName(catalog, name.subList(1, name.size() - 1), name.get(name.size() - 1));
  }

  private static String column(String text) {
    List<String> names = Names.list(text);
    if (names.size() != 1) {
      throw new IllegalArgumentException("name exactly one column.");
    }
    return names.get(0);
  }

  private boolean onTrino() {
    return main.engineType() == MainTask.EngineType.TRINO;
  }
}
