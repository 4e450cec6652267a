package io.icelift.console.action;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.EditResult;
import io.icelift.authoring.onboard.DatasourceService;
import io.icelift.authoring.onboard.OnboardRequest;
import io.icelift.authoring.onboard.Onboarding;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.Datasource;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.config.Names;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.jdbc.SourceSurvey;
import io.icelift.jdbc.dialect.TableOutline;
import io.icelift.lake.Catalogs;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.EditConflict;
import io.icelift.store.TaskVersion;
import io.javalin.http.NotFoundResponse;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Datasources, what is in them, and onboarding from them. */
public final class Sources {
  /** Rows by column, with secrets masked. */
  public record Listing(List<Map<String, String>> datasources) {}

  /** The name is null to add one. An empty cell is cleared, and {@code ***} keeps a secret. */
  public record DatasourceEdit(
      @Nullable String name, Map<String, String> row, @Nullable String reason, boolean dryRun) {}

  /** The table is {@code table} or {@code db.table}, or null for no columns. */
  public record Lookup(String sourceDb, @Nullable String table) {}

  public record Column(String name, String type, boolean key) {}

  public record Outline(List<String> tables, List<Column> columns) {}

  /** As {@code icelift onboard} takes them. No tables stands for all. */
  public record Onboard(
      String sourceDb,
      String main,
      String into,
      @Nullable String schema,
      @Nullable String name,
      List<String> tables,
      @Nullable String reason,
      boolean dryRun) {}

  private final ConfigStore store;
  private final ConfigEditor editor;
  private final DatasourceService datasources;
  private final ZoneId zone;
  private final Catalogs catalogs;

  public Sources(ConfigStore store, ConfigEditor editor, ZoneId zone, Catalogs catalogs) {
    this.store = store;
    this.editor = editor;
    this.datasources = new DatasourceService(store, editor, zone);
    this.zone = zone;
    this.catalogs = catalogs;
  }

  public List<String> names() {
    return List.copyOf(new Datasources(store.datasources()).names());
  }

  public List<String> catalogs() {
    return catalogs.names().stream().sorted().toList();
  }

  public Listing list() {
    return new Listing(datasources.list().stream().map(ConfigTable.DATASOURCE::cells).toList());
  }

  public DatasourceService.Probe test(String name) {
    return datasources.test(List.of(name)).get(0);
  }

  /** Differs when a row of the {@link #list} does. Datasources have no versions of their own. */
  public static String revisionOf(Map<String, String> row) {
    return UUID.nameUUIDFromBytes(new TreeMap<>(row).toString().getBytes(UTF_8)).toString();
  }

  /** For a form, which sends back even the cells that were left alone. */
  public void requireUnchanged(String name, String revision) {
    if (list().datasources().stream().map(Sources::revisionOf).noneMatch(revision::equals)) {
      throw EditConflict.ofDatasource(name);
    }
  }

  public EditResult save(Token caller, DatasourceEdit edit) {
    String name = edit.name();
    DatasourceRow before =
        name == null
            ? ConfigTable.DATASOURCE.inserted(Map.of("source_db", ""))
            : datasources.list().stream()
                .filter(row -> Codes.fold(row.sourceDb()).equals(Codes.fold(name)))
                .findFirst()
                .orElseThrow(() -> unknown(name));
    DatasourceRow row = Shown.edited(ConfigTable.DATASOURCE, before, edit.row());
    if (name != null && !Codes.fold(name).equals(Codes.fold(row.sourceDb()))) {
      throw new IceliftException(
          Fault.USAGE,
          "source_db cannot be changed, as tasks name it. Add a new datasource instead.");
    }
    return datasources.add(
        row, name != null, Edits.signature(caller, edit.reason(), edit.dryRun()));
  }

  public Outline outline(Lookup lookup) {
    Datasource source =
        new Datasources(store.datasources())
            .find(Cells.trim(lookup.sourceDb()))
            .orElseThrow(() -> unknown(lookup.sourceDb()));
    List<String> name = new Cells().parse("table", lookup.table(), Names::dotted, List.of());
    String schema = name.size() == 2 ? name.get(0) : null;
    Predicate<String> wanted =
        table ->
            !name.isEmpty() && name.size() < 3 && table.equalsIgnoreCase(name.get(name.size() - 1));
    List<TableOutline> tables = SourceSurvey.tables(source, zone, schema, wanted);
    return new Outline(
        tables.stream()
            .map(table -> (schema == null ? "" : schema + ".") + table.name())
            .sorted()
            .toList(),
        tables.stream()
            .filter(table -> wanted.test(table.name()))
            .limit(1)
            .flatMap(
                table ->
                    table.columns().stream()
                        .map(
                            it ->
                                new Column(
                                    it.name(),
                                    it.typeName(),
                                    table.primaryKey().contains(it.name()))))
            .toList());
  }

  public Onboarding.Result onboard(Token caller, Onboard asked) {
    OnboardRequest request =
        new OnboardRequest(
            asked.sourceDb(),
            asked.main(),
            asked.into(),
            asked.schema(),
            asked.tables(),
            caller.has(Role.ADMIN) ? List.of() : List.of("t_etl_v2_*"),
            requireNonNullElse(asked.name(), OnboardRequest.SAME_NAME));
    TaskVersion stored = editor.current(asked.main());
    if (stored.main() == null) {
      // A new main row would bring to life any sub-tasks that a deleted one has left.
      Reserved.check(
          caller,
          stored,
          ConfigTable.MAIN.inserted(Map.of("main_code", stored.mainCode())),
          stored.subs());
    }
    return new Onboarding(store, editor, catalogs, zone)
        .onboard(request, Edits.signature(caller, asked.reason(), asked.dryRun()));
  }

  private static NotFoundResponse unknown(String name) {
    return new NotFoundResponse("There is no datasource '" + name + "'.");
  }
}
