package io.icelift.authoring.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.RowSecrets;
import io.icelift.store.TaskVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Writes config rows as a file, with their secrets masked. The same rows give the same text. */
public final class ConfigExport {
  private final ConfigStore store;

  public ConfigExport(ConfigStore store) {
    this.store = store;
  }

  /**
   * What to export.
   *
   * @param mainCodes empty for all tasks and all datasources; else these, and the datasources that
   *     they name
   * @param table the one table that a CSV file holds
   * @param separator between a CSV file's cells
   */
  public record Request(
      List<String> mainCodes,
      Format format,
      boolean withDatasources,
      ConfigTable<?> table,
      char separator) {}

  /** A file, and the version of each task in it. */
  public record Result(byte[] content, Map<String, Long> versions) {}

  public Result export(Request request) {
    List<String> codes = request.mainCodes().isEmpty() ? store.mainCodes() : request.mainCodes();
    Map<String, Long> versions = new TreeMap<>();
    Set<DatasourceRow> datasources =
        new HashSet<>(request.mainCodes().isEmpty() ? store.datasources() : List.of());
    List<MainRow> mains = new ArrayList<>();
    List<SubRow> subs = new ArrayList<>();
    for (TaskVersion task :
        new ConfigVersions(store)
            .current(codes.stream().map(Codes::fold).distinct().sorted().toList())) {
      if (task.main() == null) {
        throw ConfigVersions.noSuchTask(task.mainCode(), store.mainCodes());
      }
      versions.put(task.mainCode(), task.version());
      datasources.addAll(task.datasources());
      mains.add(RowSecrets.mask(ConfigTable.MAIN, task.main()));
      subs.addAll(shown(ConfigTable.SUB, task.subs()));
    }
    ConfigRows rows =
        new ConfigRows(
            request.withDatasources() ? shown(ConfigTable.DATASOURCE, datasources) : List.of(),
            mains,
            subs);
    byte[] content =
        switch (request.format()) {
          case YAML -> YamlWriter.write(rows).getBytes(UTF_8);
          case CSV ->
              ConfigCsv.write(request.table(), rows.cells(request.table()), request.separator())
                  .getBytes(UTF_8);
          case XLSX -> XlsxWriter.write(rows);
        };
    if (content.length > ConfigFile.MOST_BYTES
        || subs.size() + mains.size() + datasources.size() > ConfigFile.MOST_ROWS) {
      throw new IceliftException(
          Fault.USAGE,
          "The file would be larger than an import takes: "
              + (ConfigFile.MOST_BYTES >> 20)
              + " MiB, or "
              + ConfigFile.MOST_ROWS
              + " rows. Export fewer main tasks at once.");
    }
    return new Result(content, versions);
  }

  private static <R extends Record> List<R> shown(ConfigTable<R> table, Collection<R> rows) {
    return rows.stream()
        .map(row -> RowSecrets.mask(table, row))
        .sorted(
            Comparator.comparing(table::code, String.CASE_INSENSITIVE_ORDER)
                .thenComparing(table::code))
        .toList();
  }
}
