package io.icelift.authoring.onboard;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.Draft;
import io.icelift.authoring.EditResult;
import io.icelift.authoring.Finding;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.Datasource;
import io.icelift.config.MainRow;
import io.icelift.config.ShardPatterns;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import io.icelift.jdbc.SourceSurvey;
import io.icelift.jdbc.dialect.TableOutline;
import io.icelift.lake.Catalogs;
import io.icelift.sql.SqlSyntax;
import io.icelift.store.Codes;
import io.icelift.store.ConfigEdit;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.Signature;
import io.icelift.store.TaskVersion;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes a sub-task for each table of a datasource that its main task does not load yet. */
public final class Onboarding {
  private final ConfigStore store;
  private final ConfigEditor editor;
  private final Catalogs catalogs;
  private final ZoneId zone;

  public Onboarding(ConfigStore store, ConfigEditor editor, Catalogs catalogs, ZoneId zone) {
    this.store = store;
    this.editor = editor;
    this.catalogs = catalogs;
    this.zone = zone;
  }

  /** A table that gets a row. */
  public record Added(String table, String subCode, String targetTable, LoadChoice load) {}

  /** A table that gets none, and why. */
  public record Skipped(String table, String reason) {}

  /**
   * What became of each table that was asked for.
   *
   * @param present the tables that the main task has a row for already, switched on or off
   */
  public record Result(
      List<Added> added, List<String> present, List<Skipped> skipped, EditResult edit) {}

  /** With a null signature, saves nothing. */
  public Result onboard(OnboardRequest request, @Nullable Signature signature) {
    Datasource source = DatasourceService.require(store.datasources(), request.sourceDb());
    List<TableOutline> all = tables(source, request);
    TaskVersion current = editor.current(request.mainCode());
    MainRow main =
        current.main() != null
            ? current.main()
            : ConfigTable.MAIN.inserted(
                Map.of("main_code", current.mainCode(), "source_db", source.name()));
    if (main.namesTrino()) {
      throw new IceliftException(
          Fault.USAGE,
          "Main task "
              + current.mainCode()
              + " runs on Trino, which reads its own catalogs and no datasource. Name another with --main.");
    }

    TakenNames taken = new TakenNames(main, current.subs(), new ConfigVersions(store).allSubs());
    Set<TableOutline> loaded = taken.loadedFrom(source.name(), all, request.schema() == null);
    Optional<LakeTables> lake = LakeTables.in(catalogs, Cells.trim(request.into()));
    List<SubRow> subs = new ArrayList<>(current.subs());
    List<Added> added = new ArrayList<>();
    List<String> present = new ArrayList<>();
    List<Skipped> skipped = new ArrayList<>();
    Predicate<String> selected = request.selection();
    for (TableOutline table : all.stream().filter(it -> selected.test(it.name())).toList()) {
      String target = request.targetOf(table);
      Optional<String> obstacle =
          obstacle(table, request)
              .or(
                  () ->
                      taken
                          .writerOf(target)
                          .map(
                              writer ->
                                  writer
                                      + " writes "
                                      + target
                                      + "; give this table another --name or --into"));
      if (loaded.contains(table)) {
        present.add(table.name());
      } else if (obstacle.isPresent()) {
        skipped.add(new Skipped(table.name(), obstacle.get()));
      } else if (lake.isPresent() && lake.get().hasData(target)) {
        skipped.add(
            new Skipped(
                table.name(),
                target
                    + " has data, which a load would overwrite; give this table another --name or --into, or write its row yourself"));
      } else {
        Added row =
            new Added(
                table.name(),
                taken.claim(OnboardRequest.plain(table.name()), target),
                target,
                LoadChoice.of(table));
        added.add(row);
        subs.add(row(row, table, request, main, source, lake.isPresent()));
      }
    }
    Draft draft =
        added.isEmpty()
            ? new Draft(List.of(), List.of())
            : Draft.of(new ConfigEdit.Task(current.version(), main, subs));
    EditResult edit =
        editor.save(
            draft,
            added.isEmpty() ? List.of() : List.of(current),
            signature == null ? null : signature.after("Onboarded " + source.name()));
    if (lake.isEmpty() && !added.isEmpty()) {
      edit =
          edit.withWarnings(
              List.of(
                  new Finding(
                      request.into(),
                      null,
                      "the settings do not define this catalog, so its tables were not looked at. The rows have adopt_target: false, so a run fails where a target has data.")));
    }
    return new Result(added, present, skipped, edit);
  }

  private List<TableOutline> tables(Datasource source, OnboardRequest request) {
    List<TableOutline> all =
        SourceSurvey.tables(source, zone, request.schema(), request.selection()).stream()
            .sorted(Comparator.comparing(TableOutline::name))
            .toList();
    if (all.isEmpty()) {
      throw new IceliftException(
          Fault.USAGE,
          "Datasource %s sees no table%s. Check the database in its jdbc_url or in --schema, and its user's privileges."
              .formatted(source.name(), request.schema() == null ? "" : " in " + request.schema()));
    }
    List<String> names = all.stream().map(TableOutline::name).toList();
    for (String pattern : request.tables()) {
      if (names.stream().noneMatch(ShardPatterns.glob(pattern))) {
        throw new IceliftException(
            Fault.USAGE,
            "--tables '%s' matches no table of %s. %s"
                .formatted(pattern, source, Suggestions.forName(pattern, names)));
      }
    }
    return all;
  }

  private static Optional<String> obstacle(TableOutline table, OnboardRequest request) {
    if (table.view() && !request.namesInFull(table.name())) {
      return Optional.of("a view; to load it, name it in --tables");
    }
    if (Codes.fold(table.name()).startsWith("t_etl_v2_") && !request.namesInFull(table.name())) {
      return Optional.of(
          "one of Icelift's own, which may hold passwords; to load it, name it in --tables");
    }
    return table.columns().isEmpty()
        ? Optional.of("the datasource's user may read none of its columns")
        : Optional.empty();
  }

  private static SubRow row(
      Added added,
      TableOutline table,
      OnboardRequest request,
      MainRow main,
      Datasource source,
      boolean sawTarget) {
    Map<String, String> cells = new HashMap<>();
    cells.put("sub_code", added.subCode());
    cells.put("main_code", main.mainCode());
    cells.put(
        "source_table",
        (request.schema() == null
                ? ""
                : quoted(requireNonNullElse(table.schema(), request.schema())) + ".")
            + quoted(table.name()));
    cells.put("target_table", added.targetTable());
    if (!Codes.fold(main.sourceDb()).equals(Codes.fold(source.name()))) {
      cells.put("source_db", source.name());
    }
    if (added.load().incrField() != null) {
      cells.put("incr_field", quoted(added.load().incrField()));
      // Left blank, it would become an append if the source lost its key.
      cells.put("write_mode", "upsert");
      if (table.primaryKey().isEmpty()) {
        cells.put(
            "key_fields",
            added.load().key().stream().map(Onboarding::quoted).collect(joining(", ")));
      }
    }
    List<String> asText =
        table.columns().stream()
            .filter(column -> column.type() == null)
            .map(column -> "'" + column.name().replace("'", "''") + "': string")
            .toList();
    List<String> options = new ArrayList<>();
    if (!asText.isEmpty()) {
      options.add("column_types: {" + String.join(", ", asText) + "}");
    }
    if (!sawTarget) {
      options.add("adopt_target: false");
    }
    if (!options.isEmpty()) {
      cells.put("options", "{" + String.join(", ", options) + "}");
    }
    return ConfigTable.SUB.inserted(cells);
  }

  private static String quoted(String name) {
    return name.matches("[\\p{L}\\p{N}_]+") ? name : SqlSyntax.SPARK.quoteName(name);
  }
}
