package io.icelift.authoring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import io.icelift.store.Codes;
import io.icelift.store.ConfigEdit;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.RowChange;
import io.icelift.store.RowSecrets;
import io.icelift.store.Signature;
import io.icelift.store.TaskVersion;
import io.icelift.store.VersionEntry;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A main task's config versions: their list, their differences, and the way back to one. */
public final class ConfigHistory {
  private final ConfigStore store;
  private final ConfigVersions versions;
  private final ConfigEditor editor;

  public ConfigHistory(ConfigStore store, ConfigEditor editor) {
    this.store = store;
    this.versions = new ConfigVersions(store);
    this.editor = editor;
  }

  /**
   * Versions, newest first.
   *
   * @param deleted whether the task has no row in {@code t_etl_v2_main}
   */
  public record Listing(String mainCode, boolean deleted, List<VersionEntry> versions) {}

  /** What leads from one version to another. Version 0 has no rows. */
  public record Diff(String mainCode, long from, long to, List<RowDiff> changes) {}

  /**
   * Which rows to take from which version.
   *
   * @param subCodes only these sub-tasks; empty for the main row and all sub-tasks
   * @param withDatasources also the datasources of that version, which other tasks may share
   * @param expectedVersion the version that the caller has seen; null for whichever is current
   */
  public record Rollback(
      String mainCode,
      long version,
      List<String> subCodes,
      boolean withDatasources,
      @Nullable Long expectedVersion) {}

  public Listing list(String mainCode, int limit) {
    TaskVersion current = current(mainCode);
    return new Listing(current.mainCode(), current.main() == null, versions.list(mainCode, limit));
  }

  /**
   * Compares two versions.
   *
   * @param from null for the one before {@code to}
   * @param to null for the current one
   */
  public Diff diff(String mainCode, @Nullable Long from, @Nullable Long to) {
    TaskVersion current = current(mainCode);
    TaskVersion later = find(current, requireNonNullElse(to, current.version()));
    long first = requireNonNullElse(from, later.version() - 1);
    TaskVersion earlier = first == 0 ? TaskVersion.none(mainCode) : find(current, first);
    return new Diff(
        current.mainCode(),
        first,
        later.version(),
        RowDiff.of(current.mainCode(), earlier.changesTo(later)));
  }

  /**
   * Saves the rows of an earlier version as a new one. Secrets stay as they are stored.
   *
   * @param signature null to save nothing, and only see what would change
   */
  public EditResult rollBack(Rollback request, @Nullable Signature signature) {
    TaskVersion current = current(request.mainCode());
    TaskVersion old = find(current, request.version());
    boolean whole = request.subCodes().isEmpty();
    MainRow main = whole || current.main() == null ? requireNonNull(old.main()) : current.main();
    List<SubRow> subs = whole ? old.subs() : withSubsOf(old, current, request.subCodes());

    List<RowChange<DatasourceRow>> datasources = datasourcesOf(old);
    EditResult result =
        editor.restore(
            new Draft(
                List.of(
                    new ConfigEdit.Task(
                        requireNonNullElse(request.expectedVersion(), current.version()),
                        main,
                        subs)),
                request.withDatasources() ? datasources : List.of()),
            current,
            signature == null
                ? null
                : signature.after(
                    "Rolled "
                        + (whole ? "" : String.join(", ", request.subCodes()) + " ")
                        + "back to version "
                        + old.version()));
    return request.withDatasources()
        ? result
        : result.withWarnings(datasources.stream().map(ConfigHistory::leftAlone).toList());
  }

  private List<RowChange<DatasourceRow>> datasourcesOf(TaskVersion old) {
    Set<String> names =
        old.datasources().stream().map(row -> Codes.fold(row.sourceDb())).collect(toSet());
    List<DatasourceRow> stored =
        store.datasources().stream()
            .filter(row -> names.contains(Codes.fold(row.sourceDb())))
            .map(row -> RowSecrets.mask(ConfigTable.DATASOURCE, row))
            .toList();
    return RowChange.between(ConfigTable.DATASOURCE, stored, old.datasources());
  }

  private static Finding leftAlone(RowChange<DatasourceRow> change) {
    return new Finding(
        "datasource " + change.code(),
        null,
        (change.before() == null
                ? "it has been deleted since"
                : "it differs from that version in " + String.join(", ", change.columns()))
            + ", and is left so, as other tasks may share it. To restore it too, add --with-datasources.");
  }

  /** The current sub-tasks, with the named ones as the old version has them. */
  public static List<SubRow> withSubsOf(
      TaskVersion old, TaskVersion current, List<String> subCodes) {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Stream.concat(old.subs().stream(), current.subs().stream())
        .forEach(sub -> known.add(Cells.trim(ConfigTable.SUB.code(sub))));
    for (String code : subCodes) {
      if (!known.contains(Cells.trim(code))) {
        throw new IceliftException(
            Fault.USAGE,
            "--sub '%s': %s has no such sub-task, now or in version %d. %s"
                .formatted(
                    code, current.mainCode(), old.version(), Suggestions.forName(code, known)));
      }
    }
    Set<String> chosen = subCodes.stream().map(Codes::fold).collect(toSet());
    return Stream.concat(
            current.subs().stream().filter(sub -> !chosen.contains(Codes.fold(sub.subCode()))),
            old.subs().stream().filter(sub -> chosen.contains(Codes.fold(sub.subCode()))))
        .toList();
  }

  private TaskVersion current(String mainCode) {
    TaskVersion current = versions.current(mainCode);
    if (current.version() == 0) {
      throw ConfigVersions.noSuchTask(mainCode, store.mainCodes());
    }
    return current;
  }

  private TaskVersion find(TaskVersion current, long version) {
    return versions
        .find(current.mainCode(), version)
        .orElseThrow(
            () ->
                new IceliftException(
                    Fault.USAGE,
                    "Main task %s has no config version %d. Its latest is %d; icelift config history %s lists them."
                        .formatted(
                            current.mainCode(), version, current.version(), current.mainCode())));
  }
}
