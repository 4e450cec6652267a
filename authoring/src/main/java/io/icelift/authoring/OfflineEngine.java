package io.icelift.authoring;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.config.MainTask;
import io.icelift.config.Names;
import io.icelift.config.SubRow;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.settings.Settings;
import io.icelift.store.Codes;
import io.icelift.store.TaskRows;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be said of rows without starting an engine. It parses no SQL, and runs nothing. */
final class OfflineEngine implements Engine {
  private static final Pattern SPARK_CATALOG = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");

  private final ZoneId zone;
  private final TaskRows rows;
  private final Set<String> catalogs = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  OfflineEngine(Settings settings, TaskRows rows, List<SubRow> storedSubs) {
    this.zone = settings.timezone();
    this.rows = rows;
    catalogs.addAll(settings.catalogs().keySet());
    settings.spark().conf().keySet().stream()
        .map(SPARK_CATALOG::matcher)
        .filter(Matcher::matches)
        .forEach(key -> catalogs.add(key.group(1)));
    // Only Trino knows its catalogs. Settings without any leave them to the cluster's
    // configuration.
    for (SubRow row :
        type() == MainTask.EngineType.TRINO || catalogs.isEmpty() ? rows.subs() : storedSubs) {
      addCatalogOf(row.sourceTable());
      addCatalogOf(row.targetTable());
    }
  }

  @Override
  public MainTask.EngineType type() {
    return rows.main().namesTrino() ? MainTask.EngineType.TRINO : MainTask.EngineType.SPARK;
  }

  /** On Trino a source_db is a catalog, and any is taken to exist. */
  @Override
  public Datasources datasources(List<DatasourceRow> stored) {
    if (type() != MainTask.EngineType.TRINO) {
      return new Datasources(stored);
    }
    return new Datasources(
        Stream.concat(Stream.of(rows.main().sourceDb()), rows.subs().stream().map(SubRow::sourceDb))
            .map(Codes::fold)
            .distinct()
            .map(name -> new DatasourceRow(name, "jdbc:trino:", null, null, null, null))
            .toList());
  }

  @Override
  public String identifier() {
    return "offline";
  }

  @Override
  public Set<String> catalogs() {
    return catalogs;
  }

  @Override
  public TableUse tablesOf(List<String> statements) {
    return new TableUse(Set.of(), Set.of());
  }

  @Override
  public Set<TableName> tablesDeclaredIn(String yaml) {
    return new TableYaml(catalogs, zone)
        .read(List.of(new TableFile("The YAML", yaml))).stream()
            .map(DeclaredTable::name)
            .collect(toSet());
  }

  @Override
  public EngineTask open(TaskKey task, Datasources datasources, Cancellation cancellation) {
    throw new UnsupportedOperationException("Checking rows runs no sub-task");
  }

  @Override
  public void close() {}

  private void addCatalogOf(@Nullable String table) {
    List<String> name = new Cells().parse("table", table, Names::dotted, List.of());
    if (name.size() > 2) {
      catalogs.add(name.get(0));
    }
  }
}
