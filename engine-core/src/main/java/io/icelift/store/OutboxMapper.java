package io.icelift.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** Statements on the outbox. Claims and delays go by the database's clock. */
interface OutboxMapper {
  @Insert(
      """
      INSERT INTO t_etl_v2_lineage_outbox (receiver, subject, message, created_at, attempts, due_ms, claimed_until_ms)
      VALUES (#{it.receiver}, #{it.subject}, #{it.text}, #{createdAt}, 0, 0, 0)""")
  void add(Outbox.Message it, Instant createdAt);

  @Delete(
      """
      DELETE FROM t_etl_v2_lineage_outbox
      WHERE receiver = #{receiver} AND subject = #{subject} AND claimed_until_ms <= ${now}""")
  void removeEarlier(Outbox.Message message);

  @Select(
      """
      SELECT id, attempts FROM t_etl_v2_lineage_outbox
      WHERE receiver = #{receiver} AND due_ms <= ${now} ORDER BY id LIMIT #{limit}""")
  List<Outbox.Waiting> due(String receiver, int limit);

  @Update(
      """
      UPDATE t_etl_v2_lineage_outbox SET claimed_by = #{courier}, claimed_until_ms = ${now} + #{millis}
      WHERE id = #{id} AND due_ms <= ${now} AND (claimed_until_ms <= ${now} OR claimed_by = #{courier})""")
  int claim(long id, String courier, long millis);

  @Select("SELECT message FROM t_etl_v2_lineage_outbox WHERE id = #{id}")
  Optional<String> message(long id);

  @Delete("DELETE FROM t_etl_v2_lineage_outbox WHERE id = #{id}")
  int remove(long id);

  @Update(
      """
      UPDATE t_etl_v2_lineage_outbox SET claimed_by = NULL, claimed_until_ms = 0,
        attempts = attempts + 1, due_ms = ${now} + #{millis}, error = #{error}
      WHERE id = #{id} AND claimed_by = #{courier}""")
  int putBack(long id, String courier, long millis, String error);

  @Update(
      """
      UPDATE t_etl_v2_lineage_outbox SET claimed_by = NULL, claimed_until_ms = 0
      WHERE receiver = #{receiver} AND claimed_by = #{courier}""")
  int release(String receiver, String courier);

  @Update(
      "UPDATE t_etl_v2_lineage_outbox SET due_ms = 0 WHERE receiver = #{receiver} AND due_ms > 0")
  int makeDue(String receiver);

  @Select("SELECT COUNT(*) FROM t_etl_v2_lineage_outbox WHERE receiver = #{receiver}")
  long count(String receiver);

  @Select(
      """
      SELECT id FROM t_etl_v2_lineage_outbox WHERE receiver = #{receiver}
      ORDER BY id DESC LIMIT 1 OFFSET #{kept}""")
  Optional<Long> newestBeyond(String receiver, int kept);

  @Delete(
      """
      DELETE FROM t_etl_v2_lineage_outbox
      WHERE receiver = #{receiver} AND (id <= #{lastId} OR created_at < #{before})""")
  int removeOld(String receiver, long lastId, Instant before);
}
