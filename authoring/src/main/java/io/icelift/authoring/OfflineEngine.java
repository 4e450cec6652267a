package io.icelift.authoring;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.Datasources;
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
import io.icelift.store.TaskRows;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What can be said of rows without starting an engine. It parses no SQL, and runs nothing. */
final class OfflineEngine implements Engine {
  private static final Pattern SPARK_CATALOG = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");

  private final ZoneId zone;
  private final Set<String> catalogs = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  OfflineEngine(Settings settings, TaskRows rows, List<SubRow> storedSubs) {
    this.zone = settings.timezone();
    catalogs.addAll(settings.catalogs().keySet());
    settings.spark().conf().keySet().stream()
        .map(SPARK_CATALOG::matcher)
        .filter(Matcher::matches)
        .forEach(key -> catalogs.add(key.group(1)));
    // Settings without a catalog leave all of them to the cluster's own configuration.
    for (SubRow row : catalogs.isEmpty() ? rows.subs() : storedSubs) {
      addCatalogOf(row.sourceTable());
      addCatalogOf(row.targetTable());
    }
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
