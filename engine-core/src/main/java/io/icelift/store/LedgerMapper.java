package io.icelift.store;

import java.util.List;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** Statements on the states that Trino keeps. Each can be repeated. */
interface LedgerMapper {
  @Select(
      """
      SELECT entry_id, ordinal, property, query_id, snapshot_id, clears, seen, content
      FROM t_etl_v2_trino_state WHERE table_key = #{tableKey} ORDER BY ordinal DESC, entry_id""")
  List<LedgerEntry> of(String tableKey);

  @Insert(
      """
      ${upsert} INTO t_etl_v2_trino_state (table_key, entry_id, table_name, ordinal, property,
        query_id, snapshot_id, clears, seen, content)
      VALUES (#{tableKey}, #{entry.entryId}, #{tableName}, #{entry.ordinal}, #{entry.property},
        #{entry.queryId}, #{entry.snapshotId}, #{entry.clears}, #{entry.seen,javaType=java.util.List},
        #{entry.content})""")
  void add(String tableKey, String tableName, LedgerEntry entry);

  @Update(
      """
      UPDATE t_etl_v2_trino_state SET snapshot_id = #{snapshotId}
      WHERE table_key = #{tableKey} AND entry_id = #{entryId}""")
  void confirm(String tableKey, String entryId, long snapshotId);

  @Delete(
      "DELETE FROM t_etl_v2_trino_state WHERE table_key = #{tableKey} AND entry_id = #{entryId}")
  void remove(String tableKey, String entryId);
}
