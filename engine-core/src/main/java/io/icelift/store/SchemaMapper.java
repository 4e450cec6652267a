package io.icelift.store;

import io.icelift.config.SubRow;
import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;

/** Statements for schema as code. Writes replace whole rows, so that they can be repeated. */
interface SchemaMapper {
  @Insert(
      """
      ${upsert} INTO t_etl_v2_schema_apply (apply_id, step, table_name, applied_at, applied_by, note,
        outcome, changes, declaration, error)
      VALUES (#{applyId}, #{step}, #{tableName}, #{appliedAt}, #{appliedBy}, #{note},
        #{outcome}, #{changes}, #{declaration}, #{error})""")
  void save(SchemaApplyRow row);

  @Select("SELECT * FROM t_etl_v2_schema_apply WHERE apply_id = #{applyId} AND step = #{step}")
  Optional<SchemaApplyRow> find(String applyId, int step);

  @Select(
      """
      SELECT * FROM t_etl_v2_schema_apply WHERE #{table} IN ('', LOWER(table_name))
      ORDER BY applied_at DESC, apply_id DESC, step DESC LIMIT #{limit}""")
  List<SchemaApplyRow> latest(String table, int limit);

  @Select(
      """
      SELECT sub_code, main_code, source_table, target_table, incr_field, custom_sql, processor, task_status,
        sort_order, depends_on, fail_fast, source_db, key_fields, write_mode, partition_by, options
      FROM t_etl_v2_sub WHERE main_code IS NOT NULL""")
  List<SubRow> subs();
}
