package io.icelift.store;

import io.icelift.config.Cells;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The versions of main tasks' rows, and the one way to save rows as a new version. Thread-safe. */
public final class ConfigVersions {
  private final Sessions sessions;

  public ConfigVersions(ConfigStore store) {
    this.sessions = store.sessions();
  }

  public static IceliftException noSuchTask(String mainCode, List<String> known) {
    String code = Cells.trim(mainCode);
    return new IceliftException(
        Fault.USAGE,
        "t_etl_v2_main has no main task '" + code + "'. " + Suggestions.forName(code, known));
  }

  /**
   * The task as it is stored, with its credentials. An edit made in the tables becomes a version.
   */
  public TaskVersion current(String mainCode) {
    return current(List.of(mainCode)).get(0);
  }

  public List<TaskVersion> current(List<String> mainCodes) {
    // As of one moment: half of somebody's transaction is no version.
    return sessions.snapshot(
        mappers -> {
          StoredRows stored = new StoredRows(mappers.of(ConfigMapper.class));
          VersionLog log = new VersionLog(mappers);
          List<TaskVersion> tasks =
              mainCodes.stream().map(code -> log.current(stored, code)).toList();
          mappers.session().commit();
          return tasks;
        });
  }

  /** The sub-tasks of all main tasks, with their credentials. No version is made. */
  public List<SubRow> allSubs() {
    return sessions.snapshot(mappers -> new StoredRows(mappers.of(ConfigMapper.class)).allSubs());
  }

  /** The rows of a version, with their credentials masked. */
  public Optional<TaskVersion> find(String mainCode, long version) {
    return sessions.snapshot(mappers -> new VersionLog(mappers).find(mainCode, version));
  }

  /** The latest versions, newest first. */
  public List<VersionEntry> list(String mainCode, int limit) {
    return sessions.call(
        VersionMapper.class, mapper -> mapper.entries(Codes.fold(mainCode), limit));
  }

  /** Whether the task's run before this one had another version. Dry runs do not count. */
  public boolean isFirstAfterChange(RunRow run) {
    return run.kind() == RunKind.RUN
        && !run.dryRun()
        && sessions
            .call(VersionMapper.class, mapper -> mapper.ofRunBefore(run.mainKey(), run.runNumber()))
            .filter(version -> version != run.configVersion())
            .isPresent();
  }

  /**
   * Writes the rows as they are, and their versions, in one transaction.
   *
   * @return the new version of each task that changed, by main code
   * @throws EditConflict if a task is not at its expected version, or a datasource not as it was
   */
  public Map<String, Long> save(ConfigEdit edit, Signature signature) {
    return sessions.batchedTransaction(mappers -> new ConfigSave(mappers, edit).apply(signature));
  }

  /** The version of rows that were read a moment ago, and may have been replaced since. */
  long numberOf(TaskRows rows) {
    ConfigSnapshot snapshot = ConfigSnapshot.of(rows);
    return sessions.transaction(
        mappers -> {
          VersionMapper mapper = mappers.of(VersionMapper.class);
          long latest =
              mapper.latest(snapshot.mainKey()).map(VersionMapper.Version::version).orElse(0L);
          Optional<Long> known = mapper.latestWith(snapshot.mainKey(), snapshot.digest());
          if (known.isPresent() && (known.get() >= latest || isReplaced(mappers, snapshot))) {
            return known.get();
          }
          return new VersionLog(mappers).append(snapshot, latest, null);
        });
  }

  private static boolean isReplaced(Sessions.Mappers mappers, ConfigSnapshot rows) {
    return new StoredRows(mappers.of(ConfigMapper.class))
        .find(rows.mainKey())
        .filter(now -> ConfigSnapshot.of(now).digest().equals(rows.digest()))
        .isEmpty();
  }
}
