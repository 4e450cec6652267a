package io.icelift.store;

import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/**
 * Statements that write config rows. Rows are updated in place: their tables may have more columns.
 */
interface EditMapper {
  @Select("SELECT main_code FROM t_etl_v2_main WHERE main_code = #{mainCode} FOR UPDATE")
  List<String> lockMain(String mainCode);

  @Select("SELECT main_code FROM t_etl_v2_sub WHERE main_code = #{mainCode} FOR UPDATE")
  List<String> lockSubs(String mainCode);

  @Select("SELECT source_db FROM t_etl_v2_datasource FOR UPDATE")
  List<String> lockDatasources();

  @Insert(
      """
      INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username, password, max_connections, options)
      VALUES (#{sourceDb}, #{jdbcUrl}, #{username}, #{password}, #{maxConnections}, #{options})""")
  void insertDatasource(DatasourceRow row);

  @Update(
      """
      UPDATE t_etl_v2_datasource SET source_db = #{row.sourceDb}, jdbc_url = #{row.jdbcUrl},
        username = #{row.username}, password = #{row.password},
        max_connections = #{row.maxConnections}, options = #{row.options}
      WHERE source_db = #{old.sourceDb}""")
  void updateDatasource(DatasourceRow old, DatasourceRow row);

  @Delete("DELETE FROM t_etl_v2_datasource WHERE source_db = #{sourceDb}")
  void deleteDatasource(DatasourceRow row);

  @Insert(
      """
      INSERT INTO t_etl_v2_main (main_code, engine_type, source_db, schedule_cron, task_status,
        concurrency, description, options)
      VALUES (#{mainCode}, #{engineType}, #{sourceDb}, #{scheduleCron}, #{taskStatus},
        #{concurrency}, #{description}, #{options})""")
  void insertMain(MainRow row);

  @Update(
      """
      UPDATE t_etl_v2_main SET main_code = #{row.mainCode}, engine_type = #{row.engineType},
        source_db = #{row.sourceDb}, schedule_cron = #{row.scheduleCron},
        task_status = #{row.taskStatus}, concurrency = #{row.concurrency},
        description = #{row.description}, options = #{row.options}
      WHERE main_code = #{old.mainCode}""")
  void updateMain(MainRow old, MainRow row);

  @Insert(
      """
      INSERT INTO t_etl_v2_sub (sub_code, main_code, source_table, target_table, incr_field,
        custom_sql, processor, task_status, sort_order, depends_on, fail_fast, source_db, key_fields,
        write_mode, partition_by, options)
      VALUES (#{subCode}, #{mainCode}, #{sourceTable}, #{targetTable}, #{incrField},
        #{customSql}, #{processor}, #{taskStatus}, #{sortOrder}, #{dependsOn}, #{failFast}, #{sourceDb},
        #{keyFields}, #{writeMode}, #{partitionBy}, #{options})""")
  void insertSub(SubRow row);

  @Update(
      """
      UPDATE t_etl_v2_sub SET sub_code = #{row.subCode}, main_code = #{row.mainCode},
        source_table = #{row.sourceTable},
        target_table = #{row.targetTable}, incr_field = #{row.incrField}, custom_sql = #{row.customSql},
        processor = #{row.processor}, task_status = #{row.taskStatus}, sort_order = #{row.sortOrder},
        depends_on = #{row.dependsOn}, fail_fast = #{row.failFast}, source_db = #{row.sourceDb},
        key_fields = #{row.keyFields}, write_mode = #{row.writeMode},
        partition_by = #{row.partitionBy}, options = #{row.options}
      WHERE main_code = #{old.mainCode} AND sub_code = #{old.subCode}""")
  void updateSub(SubRow old, SubRow row);

  @Delete("DELETE FROM t_etl_v2_sub WHERE main_code = #{mainCode} AND sub_code = #{subCode}")
  void deleteSub(SubRow row);
}
