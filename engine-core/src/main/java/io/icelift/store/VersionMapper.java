package io.icelift.store;

import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;

/** Statements on config versions. */
interface VersionMapper {
  record Version(long version, String digest) {}

  @Select(
      """
      SELECT version, digest FROM t_etl_v2_config_version
      WHERE main_key = #{mainKey} ORDER BY version DESC LIMIT 1""")
  Optional<Version> latest(String mainKey);

  @Select(
      """
      SELECT version FROM t_etl_v2_config_version
      WHERE main_key = #{mainKey} AND digest = #{digest} ORDER BY version DESC LIMIT 1""")
  Optional<Long> latestWith(String mainKey, String digest);

  @Select(
      "SELECT content FROM t_etl_v2_config_version WHERE main_key = #{mainKey} AND version = #{version}")
  Optional<String> content(String mainKey, long version);

  @Select(
      """
      SELECT v.version, v.created_at, v.author, v.reason, v.summary, COALESCE(r.runs, 0) AS runs,
        (SELECT MIN(f.run_id) FROM t_etl_v2_run f
          WHERE f.main_key = #{mainKey} AND f.run_number = r.first_number) AS first_run_id
      FROM t_etl_v2_config_version v
      LEFT JOIN (SELECT config_version, COUNT(*) AS runs, MIN(run_number) AS first_number
        FROM t_etl_v2_run WHERE main_key = #{mainKey} AND kind = 'RUN' AND NOT dry_run
          GROUP BY config_version) r
        ON r.config_version = v.version
      WHERE v.main_key = #{mainKey} ORDER BY v.version DESC LIMIT #{limit}""")
  List<VersionEntry> entries(String mainKey, int limit);

  @Select(
      """
      SELECT config_version FROM t_etl_v2_run
      WHERE main_key = #{mainKey} AND run_number < #{runNumber} AND kind = 'RUN' AND NOT dry_run
      ORDER BY run_number DESC LIMIT 1""")
  Optional<Long> ofRunBefore(String mainKey, long runNumber);

  @Insert(
      """
      INSERT INTO t_etl_v2_config_version (main_key, version, created_at, author, reason, summary,
        digest, content)
      VALUES (#{mainKey}, #{entry.version}, #{entry.createdAt}, #{entry.author}, #{entry.reason},
        #{entry.summary}, #{digest}, #{content})""")
  void insert(String mainKey, VersionEntry entry, String digest, String content);
}
