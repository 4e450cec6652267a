package io.icelift.store;

import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** Statements on the history. Writes replace whole rows, so that they can be repeated. */
interface HistoryMapper {
  @Select("SELECT * FROM t_etl_v2_run WHERE run_id = #{runId}")
  Optional<RunRow> run(String runId);

  @Select("SELECT * FROM t_etl_v2_run ORDER BY started_at DESC, run_id DESC LIMIT #{limit}")
  List<RunRow> latest(int limit);

  @Select(
      "SELECT * FROM t_etl_v2_run WHERE main_key = #{mainKey} ORDER BY run_number DESC LIMIT #{limit}")
  List<RunRow> latestOf(String mainKey, int limit);

  @Select("SELECT * FROM t_etl_v2_sub_run WHERE run_id = #{runId} ORDER BY step")
  List<SubRunRow> subRuns(String runId);

  @Select(
      """
      SELECT COUNT(*) AS sub_tasks,
        COUNT(CASE WHEN status = 'SUCCEEDED' THEN 1 END) AS succeeded,
        COUNT(CASE WHEN status = 'FAILED' THEN 1 END) AS failed,
        COALESCE(SUM(rows_read), 0) AS rows_read,
        COALESCE(SUM(rows_written), 0) AS rows_written,
        COALESCE(SUM(rows_deleted), 0) AS rows_deleted
      FROM t_etl_v2_sub_run WHERE run_id = #{runId}""")
  RunSummary.Totals totals(String runId);

  @Select(
      """
      SELECT s.sub_code FROM t_etl_v2_run r JOIN t_etl_v2_sub_run s ON s.run_id = r.run_id
      WHERE r.main_key = #{mainKey} AND #{firstRunId} IN (r.run_id, r.resumes) AND s.status = 'SUCCEEDED'""")
  List<String> succeededSince(String mainKey, String firstRunId);

  @Select(
      """
      SELECT s.sub_code, s.target_table, s.started_at, s.write_mode, s.read_window, s.rows_read,
        s.rows_written, s.rows_deleted, r.biz_date, r.full_refresh,
        (r.range_from IS NOT NULL OR r.range_to IS NOT NULL) AS ranged
      FROM t_etl_v2_run r JOIN t_etl_v2_sub_run s ON s.run_id = r.run_id
      WHERE r.main_key = #{mainKey} AND r.run_number BETWEEN #{firstRun} AND #{lastRun}
        AND r.kind = 'RUN' AND s.status = 'SUCCEEDED' AND s.write_mode IS NOT NULL
      ORDER BY r.run_number""")
  List<PastLoad> loads(String mainKey, long firstRun, long lastRun);

  @Insert(
      """
      ${upsert} INTO t_etl_v2_run (run_id, main_code, main_key, run_number, kind, config_version, biz_date,
        parameters, sub_codes, full_refresh, dry_run, range_from, range_to, resumes, started_by, started_at,
        finished_at, duration_ms, status, engine_id, error)
      VALUES (#{runId}, #{mainCode}, #{mainKey}, #{runNumber}, #{kind}, #{configVersion}, #{bizDate},
        #{parameters}, #{subCodes}, #{fullRefresh}, #{dryRun}, #{rangeFrom}, #{rangeTo}, #{resumes}, #{startedBy},
        #{startedAt}, #{finishedAt}, #{durationMs}, #{status}, #{engineId}, #{error})""")
  void saveRun(RunRow run);

  @Insert(
      """
      ${upsert} INTO t_etl_v2_sub_run (run_id, step, sub_code, target_table, status, started_at,
        duration_ms, write_mode, read_window, rows_read, rows_written, rows_deleted, invalid_values,
        snapshot_id, watermark, engine_id, files_deleted, bytes_deleted, maintenance, notes, warnings, error)
      VALUES (#{runId}, #{step}, #{subCode}, #{targetTable}, #{status}, #{startedAt},
        #{durationMs}, #{writeMode}, #{readWindow}, #{rowsRead}, #{rowsWritten}, #{rowsDeleted}, #{invalidValues},
        #{snapshotId}, #{watermark}, #{engineId}, #{filesDeleted}, #{bytesDeleted}, #{maintenance}, #{notes}, #{warnings}, #{error})""")
  void saveSubRun(SubRunRow subRun);

  /** For the sub-tasks that were recorded while the engine was still starting. */
  @Update(
      """
      UPDATE t_etl_v2_sub_run SET engine_id = #{engineId}
      WHERE run_id = #{runId} AND engine_id IS NULL AND started_at IS NOT NULL""")
  void fillInEngineId(RunRow run);
}
