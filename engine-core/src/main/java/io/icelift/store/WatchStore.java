package io.icelift.store;

import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the watcher has seen, the config rows that it writes, and the runs that it owes. */
public final class WatchStore {
  private static final String AUTHOR = "watcher";

  private final Sessions sessions;

  public WatchStore(ConfigStore store) {
    this.sessions = store.sessions();
  }

  public Optional<WatchState> stateOf(String mainCode) {
    return sessions.call(WatchMapper.class, mapper -> mapper.state(Codes.fold(mainCode)));
  }

  /** That of the main task which a directory last named. */
  public Optional<WatchState> stateAt(String kind, String directory) {
    return sessions.call(WatchMapper.class, mapper -> mapper.statesAt(kind, directory)).stream()
        .findFirst();
  }

  public WatchedRows rowsOf(String mainCode) {
    return sessions.snapshot(mappers -> new WatchedRows(mappers, mainCode));
  }

  /** Records files whose rows are stored already. */
  public void note(WatchSighting seen) {
    sessions.call(WatchMapper.class, mapper -> mapper.note(seen));
  }

  /**
   * In one transaction: writes the rows, switches off those that vanished, makes the config
   * version, records the files and asks for a run.
   *
   * @param revision the state's before the files were read; 0 if there was none
   * @return the config version; empty if the state has moved on since, and nothing was written
   */
  public Optional<Long> apply(WatchSighting seen, long revision, MainRow main, List<SubRow> subs) {
    return sessions.transaction(
        mappers -> {
          WatchMapper mapper = mappers.of(WatchMapper.class);
          if (mapper.state(seen.mainKey()).isEmpty()) {
            mapper.insertBlankState(seen, Instant.now());
          }
          if (!mapper.advance(seen, revision, Instant.now())) {
            return Optional.empty();
          }
          mapper.statesAt(seen.kind(), seen.directory()).stream()
              .filter(earlier -> !Codes.fold(earlier.mainCode()).equals(seen.mainKey()))
              .forEach(earlier -> retire(mappers, earlier.mainCode()));
          mapper.note(seen);
          version(mappers, seen.mainCode(), null);
          new WatchedRows(mappers, seen.mainCode())
              .write(mapper, mappers.of(EditMapper.class), main, subs);
          return Optional.of(
              version(
                  mappers,
                  seen.mainCode(),
                  new Signature(AUTHOR, "Files changed in " + seen.directory())));
        });
  }

  /** Records that a run is about to be launched for all that this state wants. */
  public void submitting(WatchState state, long lastRunNumber) {
    sessions.call(
        WatchMapper.class,
        mapper -> mapper.submitting(Codes.fold(state.mainCode()), state.wanted(), lastRunNumber));
  }

  public void served(String mainCode, long wanted) {
    sessions.call(WatchMapper.class, mapper -> mapper.served(Codes.fold(mainCode), wanted));
  }

  public void failed(String mainCode, String error) {
    sessions.call(WatchMapper.class, mapper -> mapper.failed(Codes.fold(mainCode), error));
  }

  /** The directory names another main task now, so all entries have vanished from this one. */
  private static void retire(Sessions.Mappers mappers, String mainCode) {
    WatchMapper mapper = mappers.of(WatchMapper.class);
    mapper.retire(Codes.fold(mainCode));
    WatchedRows rows = new WatchedRows(mappers, mainCode);
    version(mappers, mainCode, null);
    rows.switchOffAllBut(mapper, List.of());
    version(mappers, mainCode, new Signature(AUTHOR, "Its directory names another main task"));
  }

  /**
   * Without a signature, for what others have edited before the watcher writes. 0 if there is no
   * such task.
   */
  private static long version(
      Sessions.Mappers mappers, String mainCode, @Nullable Signature signature) {
    return new StoredRows(mappers.of(ConfigMapper.class))
        .find(mainCode)
        .map(rows -> new VersionLog(mappers).record(ConfigSnapshot.of(rows), signature))
        .orElse(0L);
  }
}
