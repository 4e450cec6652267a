package io.icelift.store;

import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;

/** Statements on {@code t_etl_v2_reconcile}. */
interface ReconcileMapper {
  @Select("SELECT * FROM t_etl_v2_reconcile ORDER BY finished_at DESC")
  List<ReconcileRow> all();

  @Insert(
      """
      ${upsert} INTO t_etl_v2_reconcile (task_key, main_code, sub_code, target_table, finished_at, outcome,
        source_rows, missing, extra, differing, pending)
      VALUES (#{key}, #{row.mainCode}, #{row.subCode}, #{row.targetTable}, #{row.finishedAt}, #{row.outcome},
        #{row.sourceRows}, #{row.missing}, #{row.extra}, #{row.differing}, #{row.pending})""")
  void save(String key, ReconcileRow row);
}
