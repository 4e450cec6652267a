package io.icelift.store;

import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Select;

/** Statements that join runs and their sub-tasks. */
interface TargetUseMapper {
  @Select(
      """
      SELECT r.run_id, r.kind, r.started_at, s.sub_code, s.target_table, s.status, s.write_mode, s.snapshot_id
      FROM t_etl_v2_run r JOIN t_etl_v2_sub_run s ON s.run_id = r.run_id
      WHERE r.main_key = #{mainKey} AND r.run_number BETWEEN #{firstRun} AND #{lastRun}
        AND r.config_version >= #{firstVersion} AND NOT r.dry_run
      ORDER BY r.run_number, s.step""")
  List<TargetUse> uses(String mainKey, long firstRun, long lastRun, long firstVersion);

  @Select(
      """
      SELECT * FROM t_etl_v2_run WHERE main_key = #{mainKey} AND kind = 'RUN' AND NOT dry_run
      ORDER BY run_number DESC LIMIT 1""")
  Optional<RunRow> lastRun(String mainKey);

  @Select("SELECT * FROM t_etl_v2_run WHERE main_key = #{mainKey} ORDER BY run_number LIMIT 1")
  Optional<RunRow> oldestRun(String mainKey);
}
