package io.icelift.authoring.files;

import static java.util.stream.Collectors.toMap;

import io.icelift.authoring.Finding;
import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.store.Codes;
import io.icelift.store.ConfigEdit;
import io.icelift.store.ConfigVersions;
import io.icelift.store.RowChange;
import io.icelift.store.RowSecrets;
import io.icelift.store.TaskVersion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds where an import takes an edit back. A file does not tell its age, but an old one shows in
 * cells that an earlier version had, and in rows that were deleted.
 */
final class Reverts {
  private static final int MOST_VERSIONS = 100;
  private static final String REMEDY =
      "The file may be older than that edit. Export again, or add --revert if this is meant.";

  private final ConfigVersions versions;
  private final List<RowChange<DatasourceRow>> datasources;
  private final Map<String, Finding> byRow = new LinkedHashMap<>();

  Reverts(ConfigVersions versions, List<RowChange<DatasourceRow>> datasources) {
    this.versions = versions;
    this.datasources = datasources.stream().filter(it -> !it.columns().isEmpty()).toList();
  }

  /** One for each row. */
  List<Finding> found() {
    return List.copyOf(byRow.values());
  }

  void search(TaskVersion stored, ConfigEdit.Task wanted) {
    var main = RowChange.between(ConfigTable.MAIN, stored.mains(), List.of(wanted.main()));
    var subs = RowChange.between(ConfigTable.SUB, stored.subs(), wanted.subs());
    var named =
        datasources.stream()
            .filter(it -> stored.datasources().stream().anyMatch(old -> old.equals(it.before())))
            .filter(it -> !differing(it).isEmpty())
            .toList();
    if (main.isEmpty() && subs.isEmpty() && named.isEmpty()) {
      return;
    }
    // The latest version too: a deleted task's rows are in it.
    long oldest = Math.max(1, stored.version() - MOST_VERSIONS);
    for (long number = stored.version(); number >= oldest; number--) {
      versions
          .find(stored.mainCode(), number)
          .ifPresent(
              earlier -> {
                compare(ConfigTable.MAIN, main, earlier.mains(), earlier);
                compare(ConfigTable.SUB, subs, earlier.subs(), earlier);
                compare(ConfigTable.DATASOURCE, named, earlier.datasources(), earlier);
              });
    }
  }

  private <R extends Record> void compare(
      ConfigTable<R> table, List<RowChange<R>> changes, List<R> earlierRows, TaskVersion earlier) {
    Map<String, R> byCode =
        earlierRows.stream()
            .collect(toMap(row -> Codes.fold(table.code(row)), row -> row, (first, same) -> first));
    String version = "version " + earlier.version() + " of " + earlier.mainCode();
    for (RowChange<R> change : changes) {
      R old = byCode.get(Codes.fold(change.code()));
      if (old == null || change.after() == null) {
        continue;
      }
      String row = Finding.nameOf(table, earlier.mainCode(), change.code());
      if (change.before() == null) {
        byRow.putIfAbsent(
            row, new Finding(row, null, "this row was deleted after " + version + ". " + REMEDY));
        continue;
      }
      List<String> unlike = differing(new RowChange<>(table, old, change.after()));
      List<String> back = differing(change).stream().filter(it -> !unlike.contains(it)).toList();
      if (!back.isEmpty()) {
        byRow.putIfAbsent(
            row,
            new Finding(
                row,
                back.get(0),
                "this takes back the edit of %s that followed %s. %s"
                    .formatted(String.join(", ", back), version, REMEDY)));
      }
    }
  }

  /** As far as versions and spreadsheets keep cells apart. */
  private static List<String> differing(RowChange<?> change) {
    return change.columns().stream()
        .filter(
            column ->
                !Objects.equals(
                    shown(change.table(), column, change.cellBefore(column)),
                    shown(change.table(), column, change.cellAfter(column))))
        .toList();
  }

  private static @Nullable String shown(
      ConfigTable<?> table, String column, @Nullable String cell) {
    return cell == null ? null : FileRow.plain(column, RowSecrets.mask(table, column, cell));
  }
}
