package io.icelift.store;

import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/**
 * Statements of the watcher. Config rows are updated in place: their tables may have more columns.
 */
interface WatchMapper {
  @Select("SELECT * FROM t_etl_v2_watch WHERE main_key = #{mainKey}")
  Optional<WatchState> state(String mainKey);

  @Select(
      """
      SELECT * FROM t_etl_v2_watch WHERE kind = #{kind} AND directory = #{directory}
      ORDER BY changed_at DESC""")
  List<WatchState> statesAt(String kind, String directory);

  @Insert(
      """
      INSERT INTO t_etl_v2_watch (main_key, main_code, kind, directory, stamp, digest, spark_conf,
        owns_main, revision, changed_at)
      VALUES (#{seen.mainKey}, #{seen.mainCode}, #{seen.kind}, '', '', '', '{}', FALSE, 0, #{now})""")
  void insertBlankState(WatchSighting seen, Instant now);

  @Update(
      """
      UPDATE t_etl_v2_watch SET revision = revision + 1, wanted = wanted + 1, changed_at = #{now},
        kind = #{seen.kind}, digest = #{seen.digest}
      WHERE main_key = #{seen.mainKey} AND revision = #{revision}""")
  boolean advance(WatchSighting seen, long revision, Instant now);

  @Update(
      """
      UPDATE t_etl_v2_watch SET directory = #{directory}, stamp = #{stamp}, spark_conf = #{sparkConf}
      WHERE main_key = #{mainKey} AND digest = #{digest}""")
  boolean note(WatchSighting seen);

  @Update(
      """
      UPDATE t_etl_v2_watch SET directory = '', stamp = '', digest = '', served = wanted,
        revision = revision + 1
      WHERE main_key = #{mainKey}""")
  void retire(String mainKey);

  @Update("UPDATE t_etl_v2_watch SET wanted = wanted + 1 WHERE main_key = #{mainKey}")
  boolean want(String mainKey);

  @Update(
      """
      UPDATE t_etl_v2_watch SET submitted = #{wanted}, submitted_after_run = #{lastRun}, error = NULL
      WHERE main_key = #{mainKey}""")
  boolean submitting(String mainKey, long wanted, long lastRun);

  @Update(
      """
      UPDATE t_etl_v2_watch SET served = GREATEST(served, #{wanted}), error = NULL
      WHERE main_key = #{mainKey}""")
  boolean served(String mainKey, long wanted);

  @Update("UPDATE t_etl_v2_watch SET error = #{error} WHERE main_key = #{mainKey}")
  boolean failed(String mainKey, String error);

  @Select("SELECT sub_key FROM t_etl_v2_watch_sub WHERE main_key = #{mainKey}")
  List<String> ownedSubs(String mainKey);

  @Insert("${upsert} INTO t_etl_v2_watch_sub (main_key, sub_key) VALUES (#{mainKey}, #{subKey})")
  void ownSub(String mainKey, String subKey);

  @Update("UPDATE t_etl_v2_watch SET owns_main = TRUE WHERE main_key = #{mainKey}")
  void ownMain(String mainKey);

  @Insert(
      """
      INSERT INTO t_etl_v2_main (main_code, engine_type, schedule_cron, task_status, concurrency,
        description, options)
      VALUES (#{mainCode}, #{engineType}, #{scheduleCron}, #{taskStatus}, #{concurrency},
        #{description}, #{options})""")
  void insertMain(MainRow row);

  @Update(
      """
      UPDATE t_etl_v2_main SET schedule_cron = #{scheduleCron}, concurrency = #{concurrency},
        options = #{options}
      WHERE main_code = #{mainCode}""")
  void updateMain(MainRow row);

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
      UPDATE t_etl_v2_sub SET sub_code = #{row.subCode}, source_table = #{row.sourceTable},
        target_table = #{row.targetTable}, incr_field = #{row.incrField}, custom_sql = #{row.customSql},
        processor = #{row.processor}, task_status = #{row.taskStatus}, sort_order = #{row.sortOrder},
        depends_on = #{row.dependsOn}, fail_fast = #{row.failFast}, source_db = #{row.sourceDb},
        key_fields = #{row.keyFields}, write_mode = #{row.writeMode},
        partition_by = #{row.partitionBy}, options = #{row.options}
      WHERE main_code = #{old.mainCode} AND sub_code = #{old.subCode}""")
  void updateSub(SubRow old, SubRow row);

  @Update(
      """
      UPDATE t_etl_v2_sub SET task_status = '0'
      WHERE main_code = #{mainCode} AND sub_code = #{subCode}""")
  void switchOff(SubRow row);
}
