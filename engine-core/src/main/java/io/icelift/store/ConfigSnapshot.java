package io.icelift.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A task's rows as a config version keeps them. */
final class ConfigSnapshot {
  private final TaskRows rows;
  private final List<DatasourceRow> datasources;
  private final String digest;

  private ConfigSnapshot(TaskRows rows) {
    this.rows = rows;
    this.datasources =
        rows.datasources().stream()
            .filter(
                row ->
                    Codes.fold(row.sourceDb()).equals(Codes.fold(rows.main().sourceDb()))
                        || rows.subs().stream().anyMatch(rows.usersOf(row.sourceDb())))
            .toList();
    this.digest =
        Digests.sha256(
            json(rows.main(), rows.subs(), masked(ConfigTable.DATASOURCE, datasources))
                .getBytes(UTF_8));
  }

  static ConfigSnapshot of(TaskRows rows) {
    return new ConfigSnapshot(rows);
  }

  /** The rows of a {@link #content}. */
  static TaskVersion read(long version, String content) {
    Map<String, List<Map<String, String>>> tables = new HashMap<>();
    try (JsonParser json = new JsonFactory().createParser(content)) {
      json.nextToken();
      List<Map<String, String>> table = new ArrayList<>();
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.FIELD_NAME) {
          table = tables.computeIfAbsent(json.currentName(), name -> new ArrayList<>());
        } else if (token == JsonToken.START_OBJECT) {
          Map<String, String> cells = new HashMap<>();
          while (json.nextToken() == JsonToken.FIELD_NAME) {
            cells.put(json.currentName(), json.nextTextValue());
          }
          table.add(cells);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    MainRow main = ConfigTable.MAIN.row(requireNonNull(tables.get("main")).get(0));
    return new TaskVersion(
        Cells.trim(main.mainCode()),
        version,
        main,
        requireNonNull(tables.get("subs")).stream().map(ConfigTable.SUB::row).toList(),
        requireNonNull(tables.get("datasources")).stream()
            .map(ConfigTable.DATASOURCE::row)
            .toList());
  }

  String mainKey() {
    return Codes.fold(rows.main().mainCode());
  }

  /**
   * Tells contents apart. Datasource passwords have no part in it, so it cannot be used to guess
   * one.
   */
  String digest() {
    return digest;
  }

  /** JSON, without credentials. */
  String content() {
    TaskVersion shown = masked(0);
    return json(requireNonNull(shown.main()), shown.subs(), shown.datasources());
  }

  /** With their credentials. */
  TaskVersion stored(long version) {
    return new TaskVersion(
        Cells.trim(rows.main().mainCode()), version, rows.main(), rows.subs(), datasources);
  }

  TaskVersion masked(long version) {
    return new TaskVersion(
        Cells.trim(rows.main().mainCode()),
        version,
        RowSecrets.mask(ConfigTable.MAIN, rows.main()),
        masked(ConfigTable.SUB, rows.subs()),
        masked(ConfigTable.DATASOURCE, datasources));
  }

  private static <R extends Record> List<R> masked(ConfigTable<R> table, List<R> rows) {
    return rows.stream().map(row -> RowSecrets.mask(table, row)).toList();
  }

  private static String json(MainRow main, List<SubRow> subs, List<DatasourceRow> datasources) {
    return Json.write(
        Map.of(
            "main", ConfigTable.MAIN.cells(main),
            "subs", table(ConfigTable.SUB, subs),
            "datasources", table(ConfigTable.DATASOURCE, datasources)));
  }

  /** In an order that does not depend on the server. */
  private static <R extends Record> List<Map<String, String>> table(
      ConfigTable<R> table, List<R> rows) {
    return rows.stream()
        .sorted(Comparator.comparing(table::code).thenComparing(row -> table.cells(row).toString()))
        .map(table::cells)
        .toList();
  }
}
