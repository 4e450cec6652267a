package io.icelift.console.action;

import static java.util.Objects.requireNonNull;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.ConfigHistory;
import io.icelift.authoring.EditResult;
import io.icelift.config.ConfigTable;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.Activity;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.EditConflict;
import io.icelift.store.RowSecrets;
import io.icelift.store.RunRow;
import io.icelift.store.TaskVersion;
import io.icelift.store.VersionEntry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A main task's config history, beside the row counts of its runs. */
public final class Versions {
  private static final int MOST_VERSIONS = 200;
  private static final int MOST_RUNS = 60;
  private static final int FEWEST_RUNS = 7;
  private static final int MOST_ROWS_SUMMED = 30_000;

  /** With a sub-task, the counts are its alone. */
  public record Query(String main, @Nullable String sub) {}

  /** Null stands for the current version, and for the one before {@code to}. */
  public record Comparison(String main, @Nullable Long from, @Nullable Long to) {}

  /**
   * A return to version {@code to}.
   *
   * @param subs empty for the whole task
   * @param version the current one, as the caller has seen it
   */
  public record Rollback(
      String main,
      long to,
      List<String> subs,
      long version,
      @Nullable String reason,
      boolean dryRun) {}

  public record Point(RunRow run, Activity.Counts counts) {}

  /** Versions come newest first, and runs oldest first. */
  public record History(String mainCode, List<VersionEntry> versions, List<Point> runs) {}

  private final ConfigEditor editor;
  private final ConfigHistory history;
  private final ConfigVersions versions;
  private final Activity activity;

  public Versions(ConfigStore store, ConfigEditor editor) {
    this.editor = editor;
    this.history = new ConfigHistory(store, editor);
    this.versions = new ConfigVersions(store);
    this.activity = new Activity(store);
  }

  public History history(Query query) {
    ConfigHistory.Listing listing = history.list(query.main(), MOST_VERSIONS);
    long subTasks =
        Math.max(1, activity.subTaskCounts().getOrDefault(Codes.fold(query.main()), 1L));
    int wanted = (int) Math.max(FEWEST_RUNS, Math.min(MOST_RUNS, MOST_ROWS_SUMMED / subTasks));
    Map<Long, RunRow> runs = new TreeMap<>();
    activity.recentOf(query.main(), wanted).stream()
        .filter(Tasks::isLoad)
        .forEach(run -> runs.put(run.runNumber(), run));
    List<Point> points =
        runs.keySet().stream()
            .limit(1)
            .flatMap(first -> activity.counts(query.main(), first, query.sub()).stream())
            .filter(counts -> runs.containsKey(counts.runNumber()))
            .sorted(Comparator.comparingLong(Activity.Counts::runNumber))
            .map(counts -> new Point(requireNonNull(runs.get(counts.runNumber())), counts))
            .toList();
    return new History(listing.mainCode(), listing.versions(), points);
  }

  /** The task's latest versions, newest first. */
  public List<VersionEntry> list(String mainCode) {
    return versions.list(mainCode, MOST_VERSIONS);
  }

  public ConfigHistory.Diff diff(Comparison asked) {
    return history.diff(asked.main(), asked.from(), asked.to());
  }

  /** Datasources stay as they are. */
  public EditResult rollBack(Token caller, Rollback asked) {
    TaskVersion stored = editor.current(asked.main());
    // What is judged below must be what is saved.
    if (asked.version() != stored.version()) {
      throw EditConflict.ofTask(stored.mainCode(), asked.version(), stored.version());
    }
    versions
        .find(asked.main(), asked.to())
        .ifPresent(old -> check(caller, stored, old, asked.subs()));
    return history.rollBack(
        new ConfigHistory.Rollback(asked.main(), asked.to(), asked.subs(), false, asked.version()),
        Edits.signature(caller, asked.reason(), asked.dryRun()));
  }

  private static void check(
      Token caller, TaskVersion stored, TaskVersion old, List<String> subCodes) {
    // As versions have them, so that a masked secret is not taken for a change.
    TaskVersion masked =
        new TaskVersion(
            stored.mainCode(),
            stored.version(),
            stored.main() == null ? null : RowSecrets.mask(ConfigTable.MAIN, stored.main()),
            stored.subs().stream().map(sub -> RowSecrets.mask(ConfigTable.SUB, sub)).toList(),
            List.of());
    Reserved.check(
        caller,
        masked,
        Tasks.mainOf(subCodes.isEmpty() || masked.main() == null ? old : masked),
        subCodes.isEmpty() ? old.subs() : ConfigHistory.withSubsOf(old, masked, subCodes));
  }
}
