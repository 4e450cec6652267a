package io.icelift.server.watch;

import io.icelift.config.MainRow;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.RowProblems;
import io.icelift.server.watch.RootReport.Scan;
import io.icelift.store.Digests;
import io.icelift.store.TaskRows;
import io.icelift.store.WatchSighting;
import io.icelift.store.WatchState;
import io.icelift.store.WatchStore;
import io.icelift.store.WatchedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings a main task's rows in line with its directory. For one thread at a time. */
final class Scanner {
  private static final Logger LOG = LoggerFactory.getLogger(Scanner.class);
  private static final int MOST_PROBLEMS_SHOWN = 20;

  record Finding(Scan scan, @Nullable Long configVersion) {}

  private record Verdict(TaskRows rows, RowProblems problems) {}

  private final Kind kind;
  private final RootFiles files;
  private final WatchStore store;
  private final Launcher launcher;
  private final Map<String, String> sparkConf;
  private final Cancellation stop;
  // A check starts Spark, and a broken file is met again at every scan.
  private @Nullable Verdict lastVerdict;

  Scanner(
      Kind kind,
      RootFiles files,
      WatchStore store,
      Launcher launcher,
      Map<String, String> sparkConf,
      Cancellation stop) {
    this.kind = kind;
    this.files = files;
    this.store = store;
    this.launcher = launcher;
    this.sparkConf = sparkConf;
    this.stop = stop;
  }

  /**
   * Scans once. If this throws, no row has changed.
   *
   * @throws IceliftException of {@link Fault#USAGE} for a broken file
   */
  Finding scan() {
    if (!files.exists()) {
      return missing("The directory " + files.directory());
    }
    YamlFile appFile = files.readOrCreate(AppConfig.FILE, AppConfig.render(kind, sparkConf));
    YamlFile configFile = files.readOrCreate(TaskConfig.FILE, TaskConfig.render(kind));
    Map<String, String> resources = AppConfig.parse(appFile);
    TaskConfig config = TaskConfig.parse(configFile);

    // Before sql.yaml is read, so that an older file can never overwrite a newer one's rows.
    Optional<WatchState> state = store.stateOf(config.mainCode());
    state.ifPresent(it -> requireSameKind(it, configFile));
    Optional<String> modified = files.stamp(SqlFile.FILE);
    if (modified.isEmpty()) {
      return missing(files.nameOf(SqlFile.FILE));
    }
    String stamp = modified.get() + " " + Digests.sha256(appFile.content(), configFile.content());
    if (state
        .filter(it -> it.stamp().equals(stamp) && it.directory().equals(files.directory()))
        .isPresent()) {
      return new Finding(Scan.UNCHANGED, null);
    }

    YamlFile sqlFile = files.read(SqlFile.FILE);
    String digest = Digests.sha256(sqlFile.content(), configFile.content());
    WatchSighting seen =
        new WatchSighting(
            config.mainCode(), kind.toString(), files.directory(), stamp, digest, resources);
    if (state.filter(it -> it.digest().equals(digest)).isPresent()) {
      store.note(seen);
      return new Finding(Scan.UNCHANGED, null);
    }
    SqlFile sql = new SqlFile(sqlFile, kind, config.mainCode());
    return apply(seen, state.map(WatchState::revision).orElse(0L), config.toRow(sql.cron()), sql);
  }

  private Finding apply(WatchSighting seen, long revision, MainRow main, SqlFile sql) {
    WatchedRows stored = store.rowsOf(seen.mainCode());
    for (SqlFile.Entry entry : sql.entries()) {
      if (stored.isForeign(entry.row().subCode())) {
        throw new IceliftException(
            Fault.USAGE,
            entry.describe(
                new Problem(
                    "name",
                    entry.row().subCode(),
                    "t_etl_v2_sub has a row of this name that the watcher did not write. Rename the entry, or delete that row.")));
      }
    }
    // Switching everything off must work even while Spark does not.
    if (!sql.entries().isEmpty()) {
      check(stored.after(main, sql.rows()), sql);
    }
    Long version = store.apply(seen, revision, main, sql.rows()).orElse(null);
    if (version == null) {
      return new Finding(Scan.UNCHANGED, null);
    }
    LOG.info(
        "{} changed, and is now config version {} of {}.",
        files.nameOf(SqlFile.FILE),
        version,
        seen.mainCode());
    if (!stored.ownsMain()) {
      LOG.warn(
          "The watcher did not write the row of {} in t_etl_v2_main, so its schedule_cron, concurrency and options stand, not the files'. To hand it over, delete it before the next change.",
          seen.mainCode());
    }
    return new Finding(Scan.CHANGED, version);
  }

  /** What is wrong with other people's rows is not the file's fault. */
  private void check(TaskRows rows, SqlFile sql) {
    Verdict verdict = lastVerdict;
    if (verdict == null || !verdict.rows().equals(rows)) {
      verdict = new Verdict(rows, launcher.check(rows, stop));
      lastVerdict = verdict;
    }
    List<String> problems = new ArrayList<>();
    if (verdict.problems().ofTask() != null) {
      problems.add(
          "%s with its %s: %s"
              .formatted(files.nameOf(SqlFile.FILE), TaskConfig.FILE, verdict.problems().ofTask()));
    }
    verdict.problems().ofSubTasks().stream()
        .flatMap(it -> sql.entry(it.subCode()).map(entry -> entry.describe(it.problem())).stream())
        .limit(MOST_PROBLEMS_SHOWN)
        .forEach(problems::add);
    if (!problems.isEmpty()) {
      throw new IceliftException(Fault.USAGE, String.join("\n", problems));
    }
  }

  private void requireSameKind(WatchState state, YamlFile configFile) {
    if (!state.kind().equals(kind.toString()) && !state.directory().isEmpty()) {
      throw configFile
          .root()
          .get("main_code")
          .refusal(state.mainCode() + " belongs to " + state.directory() + ". Choose another.");
    }
  }

  private static Finding missing(String what) {
    LOG.warn("{} does not exist, so nothing changes.", what);
    return new Finding(Scan.MISSING, null);
  }
}
