package io.icelift.trino.table;

import static java.util.Objects.requireNonNull;

import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.state.KeptStates;
import io.icelift.state.TableHistory;
import io.icelift.store.LedgerEntry;
import io.icelift.trino.sql.QueryFailure;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs a statement that commits to a table, so that its state follows whatever happens to the run.
 */
public final class Commits {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final int MOST_POLLS = 150;

  private Commits() {}

  /**
   * What came of a statement.
   *
   * @param table as it is afterwards
   * @param snapshotId null if the statement committed nothing
   */
  public record Outcome(
      TrinoTarget table, @Nullable Long snapshotId, @Nullable IceliftException failure) {}

  /** What is to hold once a statement has committed: see {@link LedgerEntry}. */
  public record Intent(String property, String content, boolean clears) {}

  /**
   * The ledger has the query's id before the query starts, and the snapshot has it too. So whoever
   * comes next can tell whether it committed.
   */
  public static Outcome run(Session session, TrinoTarget target, String sql, Intent intent) {
    TableName name = target.name();
    AtomicReference<LedgerEntry> noted = new AtomicReference<>();
    IceliftException failure = null;
    try {
      session.execute(
          "commit to " + name,
          sql,
          queryId -> {
            LedgerEntry entry =
                target.kept().next(intent.property(), intent.content(), queryId, intent.clears());
            target.ledger().add(name, entry);
            noted.set(entry);
          });
    } catch (IceliftException e) {
      failure = e;
    }
    LedgerEntry entry = noted.get();
    if (entry == null) {
      throw requireNonNull(failure);
    }
    String queryId = requireNonNull(entry.queryId());
    TrinoTarget after;
    try (Session uncancelled = session.server().session()) {
      if (failure != null) {
        stop(uncancelled, "query_id = " + Sql.text(queryId));
      }
      after = target.reloaded(uncancelled);
    } catch (IceliftException e) {
      throw new IceliftException(
          Fault.PASSING,
          "Cannot tell whether query %s committed to %s. The next attempt goes on from whatever the table holds. %s"
              .formatted(queryId, name, e.getMessage()),
          e);
    }
    TableHistory history = after.kept().history();
    Long snapshotId = history.madeBy(queryId).map(TableHistory.Commit::id).orElse(null);
    if (snapshotId == null) {
      return new Outcome(after, null, failure);
    }
    try {
      target.ledger().confirm(name, entry.entryId(), snapshotId);
      target
          .ledger()
          .remove(
              name,
              new KeptStates(
                      name.toString(), after.kept().schema(), history, target.kept().ledger())
                  .outdatedBy(entry));
    } catch (IceliftException e) {
      LoggerFactory.getLogger(Commits.class).debug("The entry holds by its query id", e);
    }
    return new Outcome(after, snapshotId, null);
  }

  /** A condition that fails its statement unless the table is still at this snapshot. */
  public static String unmoved(TrinoTarget target) {
    return "CASE WHEN (SELECT snapshot_id FROM %s WHERE name = 'main') IS NOT DISTINCT FROM %s THEN TRUE ELSE CAST(fail('The table has another snapshot') AS boolean) END"
        .formatted(Sql.metadata(target.name(), "refs"), target.snapshotId());
  }

  /** The ids of the unfinished queries that meet a condition. */
  public static String running(String condition) {
    return "SELECT query_id FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED') AND "
        + condition;
  }

  /** Kills the queries that meet a condition, and waits until they have ended. */
  public static void stop(Session session, String condition) {
    for (int poll = 0; poll < MOST_POLLS; poll++) {
      List<String> ids =
          session.list("look for running queries", running(condition), row -> row.getString(1));
      if (ids.isEmpty()) {
        return;
      }
      for (String id : ids) {
        try {
          session.tidy(
              "kill query " + id,
              "CALL system.runtime.kill_query(query_id => %s, message => 'Its run has ended')"
                  .formatted(Sql.text(id)));
        } catch (QueryFailure e) {
          LoggerFactory.getLogger(Commits.class).debug("It has ended, or is left to", e);
        }
      }
      session.cancellation().sleep(POLL);
    }
    throw new IceliftException(
        Fault.PASSING,
        "An earlier query of this sub-task is still running on Trino, and cannot be killed. Kill it there, or wait for it.");
  }
}
