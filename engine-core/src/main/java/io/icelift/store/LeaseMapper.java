package io.icelift.store;

import java.util.Optional;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** Statements on the leases. Only the database's clock is ever read. */
interface LeaseMapper {
  @Select(
      """
      SELECT run_id, host, pid, pid_scope, beats, expires_ms - ${now} AS remaining_ms
      FROM t_etl_v2_lease WHERE main_key = #{mainKey}""")
  Optional<LeaseRow> find(String mainKey);

  @Insert(
      """
      INSERT INTO t_etl_v2_lease (main_key, run_id, host, pid, pid_scope, beats, expires_ms)
      VALUES (#{mainKey}, #{runId}, #{holder.host}, #{holder.pid}, #{holder.pidScope}, 0, ${now} + #{termMs})""")
  void insert(String mainKey, String runId, ThisProcess holder, long termMs);

  @Update(
      """
      UPDATE t_etl_v2_lease SET beats = beats + 1, expires_ms = ${now} + #{termMs}
      WHERE main_key = #{mainKey} AND run_id = #{runId}""")
  boolean renew(String mainKey, String runId, long termMs);

  @Update("UPDATE t_etl_v2_lease SET stop_reason = #{reason} WHERE run_id = #{runId}")
  boolean askToStop(String runId, String reason);

  @Select(
      "SELECT stop_reason FROM t_etl_v2_lease WHERE main_key = #{mainKey} AND run_id = #{runId}")
  Optional<String> stopReason(String mainKey, String runId);

  @Delete(
      """
      DELETE FROM t_etl_v2_lease
      WHERE main_key = #{mainKey} AND run_id = #{seen.runId} AND beats = #{seen.beats}""")
  boolean evictUnlessRenewed(String mainKey, LeaseRow seen);

  @Delete("DELETE FROM t_etl_v2_lease WHERE main_key = #{mainKey} AND run_id = #{runId}")
  boolean release(String mainKey, String runId);
}
