package io.icelift.authoring.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.Draft;
import io.icelift.authoring.EditResult;
import io.icelift.authoring.Finding;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.Codes;
import io.icelift.store.ConfigEdit;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.RowChange;
import io.icelift.store.Signature;
import io.icelift.store.TaskVersion;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays the rows of files over the stored ones, and saves all of them or none. */
public final class ConfigImport {
  private final ConfigStore store;
  private final ConfigEditor editor;

  public ConfigImport(ConfigStore store, ConfigEditor editor) {
    this.store = store;
    this.editor = editor;
  }

  /**
   * What to import.
   *
   * @param format null to go by each file's name
   * @param encoding null for UTF-8, or UTF-16 with a byte-order mark
   * @param mainCode the task of sub-tasks that name none, which is created if it is missing
   * @param prunes whether to delete the sub-tasks that the files lack, of the main tasks in them
   * @param reverts whether the files may take edits back, as they may with an expected version
   * @param expectedVersion of the one main task in the files; null for whichever is current
   */
  public record Request(
      List<ConfigFile> files,
      @Nullable Format format,
      @Nullable Charset encoding,
      @Nullable String mainCode,
      boolean withDatasources,
      boolean prunes,
      boolean reverts,
      @Nullable Long expectedVersion) {}

  /** With a null signature, saves nothing. */
  public EditResult apply(Request request, @Nullable Signature signature) {
    String names = request.files().stream().map(ConfigFile::name).collect(joining(", "));
    if (request.files().stream().mapToLong(file -> file.content().length).sum()
        > ConfigFile.MOST_BYTES) {
      throw new IceliftException(
          Fault.USAGE,
          names
              + ": larger than the limit of "
              + (ConfigFile.MOST_BYTES >> 20)
              + " MiB. Import less at once.");
    }
    List<Finding> warnings = new ArrayList<>();
    Map<String, FileRow> rows = read(request, warnings);
    if (rows.isEmpty()) {
      throw new IceliftException(
          Fault.USAGE, names + ": there is no row to import. Check that it is the right file.");
    }
    Map<String, List<FileRow>> byTask = new TreeMap<>();
    List<RowChange<DatasourceRow>> datasources = new ArrayList<>();
    Map<String, DatasourceRow> storedDatasources =
        byCode(ConfigTable.DATASOURCE, store.datasources());
    for (FileRow row : rows.values()) {
      if (row.table().equals(ConfigTable.DATASOURCE)) {
        DatasourceRow stored = storedDatasources.get(Codes.fold(row.code()));
        datasources.add(
            new RowChange<>(
                ConfigTable.DATASOURCE, stored, row.over(ConfigTable.DATASOURCE, stored)));
      } else {
        byTask
            .computeIfAbsent(Codes.fold(mainCodeOf(row, request)), key -> new ArrayList<>())
            .add(row);
      }
    }
    if (request.expectedVersion() != null && byTask.size() != 1) {
      throw new IceliftException(
          Fault.USAGE,
          "--expect-version is the version of one main task, and the files have "
              + byTask.size()
              + ". Import them one by one.");
    }

    List<TaskVersion> current = new ConfigVersions(store).current(List.copyOf(byTask.keySet()));
    List<ConfigEdit.Task> tasks = new ArrayList<>();
    Reverts reverts = new Reverts(new ConfigVersions(store), datasources);
    for (TaskVersion stored : current) {
      ConfigEdit.Task task =
          task(
              stored, requireNonNull(byTask.get(Codes.fold(stored.mainCode()))), request, warnings);
      tasks.add(task);
      if (!request.reverts() && request.expectedVersion() == null) {
        reverts.search(stored, task);
      }
    }
    EditResult result =
        editor.save(
            new Draft(tasks, datasources),
            current,
            signature == null || !reverts.found().isEmpty()
                ? null
                : signature.after("Imported " + names));
    return new EditResult(
            result.saved(),
            result.changes(),
            placed(
                Stream.concat(result.errors().stream(), reverts.found().stream()).toList(), rows),
            placed(result.warnings(), rows),
            result.versions())
        .withWarnings(warnings);
  }

  /** By the folded name that a finding gives the row. */
  private static Map<String, FileRow> read(Request request, List<Finding> warnings) {
    Map<String, FileRow> rows = new LinkedHashMap<>();
    for (ConfigFile file : request.files()) {
      for (FileRow row : file.rows(request.format(), request.encoding(), warnings::add)) {
        boolean datasource = row.table().equals(ConfigTable.DATASOURCE);
        if (datasource && !request.withDatasources()) {
          continue;
        }
        String name =
            Finding.nameOf(row.table(), datasource ? null : mainCodeOf(row, request), row.code());
        FileRow first = rows.putIfAbsent(Codes.fold(name), row);
        // Each task's file has the datasources that it names.
        if (first != null && !(datasource && first.cells().equals(row.cells()))) {
          throw row.refusal(name + " is also at " + first.place() + ". Remove or rename one.");
        }
      }
    }
    return rows;
  }

  private static String mainCodeOf(FileRow row, Request request) {
    String given = Cells.text(row.cells().get("main_code"));
    String asked = Cells.text(request.mainCode());
    if (given == null && asked == null) {
      throw row.refusal("main_code is blank. Fill it in, or give --main.");
    }
    if (given != null && asked != null && !Codes.fold(given).equals(Codes.fold(asked))) {
      throw row.refusal(
          "main_code is '"
              + given
              + "', but --main is '"
              + asked
              + "'. Make them agree, or leave out --main.");
    }
    return given != null ? given : requireNonNull(asked);
  }

  private ConfigEdit.Task task(
      TaskVersion stored, List<FileRow> rows, Request request, List<Finding> warnings) {
    Optional<FileRow> mainRow =
        rows.stream().filter(row -> row.table().equals(ConfigTable.MAIN)).findFirst();
    MainRow main =
        mainRow
            .map(row -> row.over(ConfigTable.MAIN, stored.main()))
            .orElseGet(() -> mainFor(stored, rows.get(0), request));
    Map<String, SubRow> byCode = byCode(ConfigTable.SUB, stored.subs());
    List<FileRow> added = new ArrayList<>();
    List<SubRow> subs = new ArrayList<>();
    Set<SubRow> replaced = Collections.newSetFromMap(new IdentityHashMap<>());
    for (FileRow row : rows) {
      if (row.table().equals(ConfigTable.SUB)) {
        SubRow old = byCode.get(Codes.fold(row.code()));
        SubRow sub =
            ConfigTable.SUB.with(
                row.over(ConfigTable.SUB, old),
                "main_code",
                old == null ? main.mainCode() : old.mainCode());
        subs.add(sub);
        if (old == null) {
          added.add(row);
        } else {
          replaced.add(old);
        }
      }
    }
    List<SubRow> absent = stored.subs().stream().filter(sub -> !replaced.contains(sub)).toList();
    refuseLostZeros(added, absent);
    // A sheet of main rows says nothing of sub-tasks.
    boolean listsSubs = !subs.isEmpty() || mainRow.orElseThrow().columns() == null;
    if (!request.prunes() || !listsSubs) {
      subs.addAll(absent);
      if (listsSubs && !absent.isEmpty()) {
        warnings.add(
            new Finding(
                stored.mainCode(),
                null,
                "sub-tasks that the files lack are kept: %s%s. To delete them, add --prune."
                    .formatted(
                        absent.stream()
                            .map(ConfigTable.SUB::code)
                            .sorted()
                            .limit(5)
                            .collect(joining(", ")),
                        absent.size() > 5 ? " and " + (absent.size() - 5) + " more" : "")));
      }
    }
    return new ConfigEdit.Task(
        requireNonNullElse(request.expectedVersion(), stored.version()), main, subs);
  }

  /** A mistyped main_code must not make a task. */
  private MainRow mainFor(TaskVersion stored, FileRow sub, Request request) {
    if (stored.main() != null) {
      return stored.main();
    }
    String code = mainCodeOf(sub, request);
    if (Cells.text(request.mainCode()) == null) {
      throw sub.refusal(
          ConfigVersions.noSuchTask(code, store.mainCodes()).getMessage()
              + " To create it, import its row too, or give --main.");
    }
    return ConfigTable.MAIN.inserted(Map.of("main_code", code));
  }

  /**
   * A spreadsheet makes 7 of 007, which would be a second sub-task without the first one's
   * watermark.
   */
  private static void refuseLostZeros(List<FileRow> added, List<SubRow> absent) {
    Map<String, String> padded = new HashMap<>();
    absent.stream()
        .map(sub -> Codes.fold(sub.subCode()))
        .filter(code -> code.matches("0\\d+"))
        .forEach(code -> padded.put(code.replaceFirst("^0+(?=\\d)", ""), code));
    for (FileRow row : added) {
      if (row.columns() != null && padded.containsKey(row.code())) {
        throw row.refusal(
            "sub_code "
                + row.code()
                + " looks like "
                + padded.get(row.code())
                + " after a spreadsheet dropped its zeros. Format the column as Text, and type it again.");
      }
    }
  }

  private static List<Finding> placed(List<Finding> findings, Map<String, FileRow> rows) {
    return findings.stream()
        .map(
            finding -> {
              FileRow row = rows.get(Codes.fold(finding.row()));
              return row == null
                  ? finding
                  : new Finding(
                      finding.row(),
                      finding.column(),
                      finding.message() + " (" + row.place() + ")");
            })
        .toList();
  }

  private static <R extends Record> Map<String, R> byCode(ConfigTable<R> table, List<R> rows) {
    return rows.stream()
        .collect(
            toMap(
                row -> Codes.fold(table.code(row)), Function.identity(), (first, repeat) -> first));
  }
}
