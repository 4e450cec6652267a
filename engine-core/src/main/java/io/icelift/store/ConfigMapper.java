package io.icelift.store;

import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.util.List;
import org.apache.ibatis.annotations.Select;

/** Statements that read the config tables. */
interface ConfigMapper {
  @Select("SELECT COALESCE(MAX(version), 0) FROM t_etl_v2_schema")
  int schemaVersion();

  @Select(
      """
      SELECT main_code, engine_type, source_db, schedule_cron, task_status, concurrency, description, options
      FROM t_etl_v2_main WHERE main_code IS NOT NULL""")
  List<MainRow> mains();

  // Not DISTINCT, which keeps only one of the spellings that the column's collation takes for
  // equal.
  @Select("SELECT main_code FROM t_etl_v2_sub WHERE main_code IS NOT NULL")
  List<String> mainCodesOfSubs();

  @Select(
      """
      SELECT sub_code, main_code, source_table, target_table, incr_field, custom_sql, processor, task_status,
        sort_order, depends_on, fail_fast, source_db, key_fields, write_mode, partition_by, options
      FROM t_etl_v2_sub WHERE main_code = #{mainCode}""")
  List<SubRow> subs(String mainCode);

  @Select(
      """
      SELECT source_db, jdbc_url, username, password, max_connections, options
      FROM t_etl_v2_datasource WHERE source_db IS NOT NULL""")
  List<DatasourceRow> datasources();
}
