package io.icelift.store;

import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** Statements of the watcher. */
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

  @Update(
      """
      UPDATE t_etl_v2_main SET schedule_cron = #{scheduleCron}, concurrency = #{concurrency},
        options = #{options}
      WHERE main_code = #{mainCode}""")
  void updateMain(MainRow row);

  @Update(
      """
      UPDATE t_etl_v2_sub SET task_status = '0'
      WHERE main_code = #{mainCode} AND sub_code = #{subCode}""")
  void switchOff(SubRow row);
}
