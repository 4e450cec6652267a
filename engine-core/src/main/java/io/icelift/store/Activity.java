package io.icelift.store;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.icelift.check.UsualCounts;
import io.icelift.engine.Cancellation;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Select;
import org.jspecify.annotations.Nullable;

/** The run history as trends, and its retention. Thread-safe. */
public final class Activity {
  /** Of each main task, so many runs outlast any retention: usual row counts are judged by them. */
  public static final int RUNS_ALWAYS_KEPT = UsualCounts.RUNS + 2;

  private static final int RUNS_DELETED_AT_ONCE = 20;

  /** What a run did, or one of its sub-tasks. */
  public record Counts(
      long runNumber, long rowsRead, long rowsWritten, long rowsDeleted, long failed) {}

  interface Statements {
    @Select(
        """
        SELECT r.* FROM (SELECT main_key, MAX(run_number) AS newest FROM t_etl_v2_run GROUP BY main_key) m
        JOIN t_etl_v2_run r ON r.main_key = m.main_key AND r.run_number > m.newest - #{runs}
        ORDER BY r.run_number DESC""")
    List<RunRow> recent(int runs);

    @Select(
        """
        SELECT r.run_number, SUM(s.rows_read) AS rows_read, SUM(s.rows_written) AS rows_written,
          SUM(s.rows_deleted) AS rows_deleted, COUNT(CASE WHEN s.status = 'FAILED' THEN 1 END) AS failed
        FROM t_etl_v2_run r JOIN t_etl_v2_sub_run s ON s.run_id = r.run_id
        WHERE r.main_key = #{mainKey} AND r.run_number >= #{firstRun}
          AND (#{subKey} = '' OR LOWER(s.sub_code) = #{subKey})
        GROUP BY r.run_number""")
    List<Counts> counts(String mainKey, long firstRun, String subKey);

    @Select(
        """
        SELECT r.run_id FROM t_etl_v2_run r
        JOIN (SELECT main_key, MAX(run_number) AS newest FROM t_etl_v2_run GROUP BY main_key) m
          ON r.main_key = m.main_key
        JOIN t_etl_v2_run n ON n.main_key = m.main_key AND n.run_number = m.newest
        WHERE r.started_at < #{before} AND r.run_number <= m.newest - #{kept}
          AND COALESCE(r.resumes, r.run_id) <> COALESCE(n.resumes, n.run_id)
        LIMIT #{limit}""")
    List<String> expired(Instant before, int kept, int limit);

    @Delete("DELETE FROM t_etl_v2_sub_run WHERE run_id = #{runId}")
    void deleteSubRuns(String runId);

    @Delete("DELETE FROM t_etl_v2_run WHERE run_id = #{runId}")
    void deleteRun(String runId);
  }

  private final Sessions sessions;

  public Activity(ConfigStore store) {
    this.sessions = store.sessions();
  }

  /** The latest runs of every main task, newest first, by folded main code. */
  public Map<String, List<RunRow>> recent(int runs) {
    return sessions.snapshot(
        mappers ->
            mappers.of(Statements.class).recent(runs).stream()
                .map(run -> RunHistory.current(mappers, run))
                .collect(groupingBy(RunRow::mainKey)));
  }

  /** The latest runs of one main task, newest first. */
  public List<RunRow> recentOf(String mainCode, int runs) {
    return sessions.snapshot(
        mappers ->
            mappers.of(HistoryMapper.class).latestOf(Codes.fold(mainCode), runs).stream()
                .map(run -> RunHistory.current(mappers, run))
                .toList());
  }

  /** For each run from this number on, the counts of one sub-task or, with null, of all. */
  public List<Counts> counts(String mainCode, long firstRun, @Nullable String subCode) {
    return sessions.call(
        Statements.class, it -> it.counts(Codes.fold(mainCode), firstRun, Codes.fold(subCode)));
  }

  /** How many rows of {@code t_etl_v2_sub} each main task has, by folded main code. */
  public Map<String, Long> subTaskCounts() {
    return sessions.call(ConfigMapper.class, ConfigMapper::mainCodesOfSubs).stream()
        .collect(groupingBy(Codes::fold, counting()));
  }

  /**
   * Deletes the runs that started before a time, in short transactions, and gives their number. The
   * attempts that a task's last run resumed stay, or the next resume would repeat their loads.
   */
  public long deleteRunsBefore(Instant before, Cancellation cancellation) {
    long deleted = 0;
    while (cancellation.reason().isEmpty()) {
      List<String> runIds =
          sessions.call(
              Statements.class, it -> it.expired(before, RUNS_ALWAYS_KEPT, RUNS_DELETED_AT_ONCE));
      if (runIds.isEmpty()) {
        break;
      }
      sessions.batch(
          Statements.class,
          it -> {
            runIds.forEach(it::deleteSubRuns);
            runIds.forEach(it::deleteRun);
          });
      deleted += runIds.size();
    }
    return deleted;
  }
}
