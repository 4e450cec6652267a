package io.icelift.store;

import io.icelift.error.IceliftException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one run's history in the background, several changes to a commit. A failed write never
 * reaches the sub-tasks: its rows are kept for the next.
 */
public final class RunJournal implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Logger LOG = LoggerFactory.getLogger(RunJournal.class);

  private final Sessions sessions;
  private final Map<Integer, SubRunRow> unsavedSubTasks = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable RunRow> unsavedRun = new AtomicReference<>();
  private final Ticker ticker = new Ticker("icelift-history");

  private RunJournal(Sessions sessions) {
    this.sessions = sessions;
  }

  static RunJournal start(Sessions sessions, RunRow run, List<SubRunRow> subTasks) {
    RunJournal journal = new RunJournal(sessions);
    journal.record(run);
    subTasks.forEach(journal::record);
    journal.flush();
    journal.ticker.every(INTERVAL, journal::tryFlush);
    return journal;
  }

  public void record(RunRow run) {
    unsavedRun.set(run);
  }

  public void record(SubRunRow subTask) {
    unsavedSubTasks.put(subTask.step(), subTask);
  }

  /** Writes what has been recorded, or leaves it for later. */
  public void tryFlush() {
    try {
      flush();
    } catch (IceliftException e) {
      LOG.debug("The history will be written later", e);
    }
  }

  /** Writes what has been recorded, or throws. */
  public synchronized void flush() {
    // The run first, so that its outcome is never saved ahead of its sub-tasks'.
    RunRow run = unsavedRun.get();
    List<SubRunRow> subTasks = List.copyOf(unsavedSubTasks.values());
    if (run == null && subTasks.isEmpty()) {
      return;
    }
    sessions.batch(
        HistoryMapper.class,
        mapper -> {
          subTasks.forEach(mapper::saveSubRun);
          if (run != null) {
            mapper.saveRun(run);
            if (run.engineId() != null) {
              mapper.fillInEngineId(run);
            }
          }
        });
    unsavedRun.compareAndSet(run, null);
    subTasks.forEach(saved -> unsavedSubTasks.remove(saved.step(), saved));
  }

  /** Stops writing in the background. */
  @Override
  public void close() {
    ticker.close();
  }
}
