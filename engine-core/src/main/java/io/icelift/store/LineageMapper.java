package io.icelift.store;

import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.jspecify.annotations.Nullable;

/** Statements on the stored lineage. */
interface LineageMapper {
  String HEAD = "SELECT edge_id, main_code, sub_code, source_table, target_table";

  record SubCode(String mainCode, @Nullable String subCode) {}

  record Head(
      String edgeId,
      String mainCode,
      String subCode,
      List<String> sourceTable,
      List<String> targetTable) {}

  /**
   * @param columnMap each column's source, target and derivation in turn
   */
  record Body(List<String> columnMap, @Nullable String sqlText) {}

  @Select(HEAD + " FROM t_etl_v2_lineage")
  List<Head> all();

  @Select(HEAD + " FROM t_etl_v2_lineage WHERE main_key = #{mainKey}")
  List<Head> ofTask(String mainKey);

  @Select(HEAD + " FROM t_etl_v2_lineage WHERE pair_id = #{pairId} ORDER BY main_key, edge_id")
  List<Head> ofPair(String pairId);

  @Select("SELECT DISTINCT main_key FROM t_etl_v2_lineage")
  List<String> mainKeys();

  @Select("SELECT main_code, sub_code FROM t_etl_v2_sub WHERE main_code IS NOT NULL")
  List<SubCode> subCodes();

  @Select("SELECT column_map, sql_text FROM t_etl_v2_lineage WHERE edge_id = #{edgeId}")
  Optional<Body> body(String edgeId);

  @Insert(
      """
      ${upsert} INTO t_etl_v2_lineage (edge_id, pair_id, main_key, main_code, sub_code,
        source_table, target_table, column_map, sql_text, run_id, config_version)
      VALUES (#{head.edgeId}, #{pairId}, #{mainKey}, #{head.mainCode}, #{head.subCode},
        #{head.sourceTable,javaType=list}, #{head.targetTable,javaType=list},
        #{body.columnMap,javaType=list}, #{body.sqlText}, #{runId}, #{version})""")
  void save(Head head, Body body, String pairId, String mainKey, String runId, long version);

  @Delete("DELETE FROM t_etl_v2_lineage WHERE edge_id = #{edgeId}")
  void remove(String edgeId);
}
