package io.icelift.authoring.onboard;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.Draft;
import io.icelift.authoring.EditResult;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.Datasource;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import io.icelift.jdbc.SourceSurvey;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.RowChange;
import io.icelift.store.RowSecrets;
import io.icelift.store.Signature;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds, lists and tests datasources. Nothing that it returns holds a secret. */
public final class DatasourceService {
  private final ConfigStore store;
  private final ConfigEditor editor;
  private final ZoneId zone;

  public DatasourceService(ConfigStore store, ConfigEditor editor, ZoneId zone) {
    this.store = store;
    this.editor = editor;
    this.zone = zone;
  }

  /** The outcome of connecting: a server or an error. */
  public record Probe(
      String sourceDb, SourceSurvey.@Nullable Server server, @Nullable String error) {}

  /** By name, and masked. */
  public List<DatasourceRow> list() {
    return store.datasources().stream()
        .map(row -> RowSecrets.mask(ConfigTable.DATASOURCE, row))
        .sorted(Comparator.comparing(row -> Codes.fold(row.sourceDb())))
        .toList();
  }

  /** Connects to these stored datasources, or with no names to all. */
  public List<Probe> test(List<String> names) {
    List<DatasourceRow> rows = store.datasources();
    List<String> chosen = names.isEmpty() ? List.copyOf(new Datasources(rows).names()) : names;
    return chosen.stream().map(name -> find(rows, name)).toList().stream().map(this::test).toList();
  }

  /** Connects to a row that need not be stored. */
  public Probe test(DatasourceRow row) {
    String name = Cells.trim(row.sourceDb());
    try {
      return new Probe(name, SourceSurvey.probe(require(List.of(row), name), zone), null);
    } catch (IceliftException e) {
      return new Probe(name, null, e.getMessage());
    }
  }

  /**
   * Saves a datasource.
   *
   * @param replaces whether a different row of this name may be overwritten
   * @param signature null to save nothing
   */
  public EditResult add(DatasourceRow row, boolean replaces, @Nullable Signature signature) {
    DatasourceRow stored =
        store.datasources().stream()
            .filter(it -> Codes.fold(it.sourceDb()).equals(Codes.fold(row.sourceDb())))
            .findFirst()
            .orElse(null);
    if (stored != null && !stored.equals(row) && !replaces) {
      throw new IceliftException(
          Fault.USAGE,
          "There is a datasource "
              + stored.sourceDb()
              + " already. Choose another name, or overwrite it with --replace.");
    }
    return editor.save(
        new Draft(List.of(), List.of(new RowChange<>(ConfigTable.DATASOURCE, stored, row))),
        signature == null ? null : signature.after("Saved datasource " + row.sourceDb()));
  }

  /** With its secrets resolved. */
  static Datasource require(List<DatasourceRow> rows, String name) {
    DatasourceRow row = find(rows, name);
    try {
      return new Datasources(List.of(row)).find(Cells.trim(row.sourceDb())).orElseThrow();
    } catch (IceliftException e) {
      throw new IceliftException(
          Fault.USAGE, "Datasource " + Cells.trim(name) + ": " + e.getMessage(), e);
    }
  }

  private static DatasourceRow find(List<DatasourceRow> rows, String name) {
    return rows.stream()
        .filter(row -> Codes.fold(row.sourceDb()).equals(Codes.fold(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new IceliftException(
                    Fault.USAGE,
                    "t_etl_v2_datasource has no datasource '"
                        + name
                        + "'. "
                        + (rows.isEmpty()
                            ? "Add it with icelift datasource add."
                            : Suggestions.forName(name, new Datasources(rows).names()))));
  }
}
