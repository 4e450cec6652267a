package io.icelift.store;

import java.util.List;

/** Each sub-task's last reconcile. Thread-safe. */
public final class Reconciles {
  private final Sessions sessions;

  public Reconciles(ConfigStore store) {
    this.sessions = store.sessions();
  }

  /** Newest first. */
  public List<ReconcileRow> all() {
    return sessions.call(ReconcileMapper.class, ReconcileMapper::all);
  }

  public void save(List<ReconcileRow> rows) {
    sessions.batch(
        ReconcileMapper.class, mapper -> rows.forEach(row -> mapper.save(row.taskKey(), row)));
  }
}
