package io.icelift.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.config.TableName;
import java.util.List;

/**
 * The states of the tables that Trino loads, since Trino can set no table property. Thread-safe.
 */
public final class Ledger {
  private final Sessions sessions;

  public Ledger(ConfigStore store) {
    this.sessions = store.sessions();
  }

  /** Latest first. */
  public List<LedgerEntry> of(TableName table) {
    return sessions.call(LedgerMapper.class, mapper -> mapper.of(key(table)));
  }

  public void add(TableName table, LedgerEntry entry) {
    sessions.batch(LedgerMapper.class, mapper -> mapper.add(key(table), table.toString(), entry));
  }

  /** Notes the snapshot that an entry's statement made, which may expire before the next load. */
  public void confirm(TableName table, String entryId, long snapshotId) {
    sessions.batch(LedgerMapper.class, mapper -> mapper.confirm(key(table), entryId, snapshotId));
  }

  public void remove(TableName table, List<LedgerEntry> entries) {
    if (!entries.isEmpty()) {
      sessions.batch(
          LedgerMapper.class,
          mapper -> entries.forEach(entry -> mapper.remove(key(table), entry.entryId())));
    }
  }

  private static String key(TableName table) {
    return Digests.sha256(table.folded().getBytes(UTF_8));
  }
}
