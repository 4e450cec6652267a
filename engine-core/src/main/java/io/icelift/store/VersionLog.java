package io.icelift.store;

import io.icelift.config.Cells;
import io.icelift.error.Excerpts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a task's rows, within one transaction. Of two who take the same number, the key refuses
 * the later, whose transaction is then repeated.
 */
final class VersionLog {
  private static final int MOST_CHANGES_NAMED = 3;

  private final VersionMapper mapper;

  VersionLog(Sessions.Mappers mappers) {
    this.mapper = mappers.of(VersionMapper.class);
  }

  /**
   * The latest version if it has these rows, else a new one. Nobody signs an edit made in the
   * tables.
   */
  long record(ConfigSnapshot rows, @Nullable Signature signature) {
    Optional<VersionMapper.Version> latest = mapper.latest(rows.mainKey());
    long number = latest.map(VersionMapper.Version::version).orElse(0L);
    return latest.isPresent() && latest.get().digest().equals(rows.digest())
        ? number
        : append(rows, number, signature);
  }

  long append(ConfigSnapshot rows, long latest, @Nullable Signature signature) {
    TaskVersion shown = rows.masked(latest + 1);
    String summary =
        find(rows.mainKey(), latest)
            .map(previous -> summary(previous.changesTo(shown)))
            .orElse(
                "first version, with "
                    + shown.subs().size()
                    + (shown.subs().size() == 1 ? " sub-task" : " sub-tasks"));
    mapper.insert(
        rows.mainKey(),
        new VersionEntry(
            latest + 1,
            Instant.now(),
            signature == null ? null : signature.author(),
            signature == null ? null : signature.reason(),
            summary,
            0,
            null),
        rows.digest(),
        rows.content());
    return latest + 1;
  }

  /** The task as it is stored, with its credentials. Rows that have no version yet get one. */
  TaskVersion current(StoredRows stored, String mainCode) {
    return stored
        .find(mainCode)
        .map(ConfigSnapshot::of)
        .map(rows -> rows.stored(record(rows, null)))
        .orElseGet(
            () ->
                new TaskVersion(
                    Cells.trim(mainCode),
                    mapper
                        .latest(Codes.fold(mainCode))
                        .map(VersionMapper.Version::version)
                        .orElse(0L),
                    null,
                    stored.subs(mainCode),
                    List.of()));
  }

  Optional<TaskVersion> find(String mainCode, long version) {
    return mapper
        .content(Codes.fold(mainCode), version)
        .map(content -> ConfigSnapshot.read(version, content));
  }

  private static String summary(List<RowChange<?>> changes) {
    if (changes.isEmpty()) {
      return "no difference but in secrets";
    }
    return Excerpts.clauses(changes, MOST_CHANGES_NAMED);
  }
}
