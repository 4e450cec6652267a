package io.icelift.store;

import io.icelift.config.MainRow;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** How far each main task's schedule has been followed. Of racing processes, one moves it on. */
public final class Firings {
  /** A row of {@code t_etl_v2_firing}. */
  public record Mark(String mainKey, String cron, Instant handledUntil, String claim) {}

  interface Statements {
    @Select("SELECT * FROM t_etl_v2_firing")
    List<Mark> marks();

    @Insert(
        """
        INSERT INTO t_etl_v2_firing (main_key, cron, handled_until, claim)
        VALUES (#{mainKey}, #{cron}, #{handledUntil}, #{claim})""")
    void insert(Mark mark);

    // Its own claim matches too, so that a repeat after a lost answer still wins.
    @Update(
        """
        UPDATE t_etl_v2_firing
        SET cron = #{next.cron}, handled_until = #{next.handledUntil}, claim = #{next.claim}
        WHERE main_key = #{seen.mainKey} AND claim IN (#{seen.claim}, #{next.claim})""")
    boolean replace(Mark seen, Mark next);
  }

  private final Sessions sessions;

  public Firings(ConfigStore store) {
    this.sessions = store.sessions();
  }

  public List<MainRow> mainRows() {
    return sessions.call(ConfigMapper.class, ConfigMapper::mains);
  }

  public List<Mark> marks() {
    return sessions.call(Statements.class, Statements::marks);
  }

  /** Starts to follow a task's schedule, unless another process has. */
  public void begin(String mainKey, String cron, Instant now) {
    sessions.insertIfAbsent(Statements.class, it -> it.insert(mark(mainKey, cron, now)));
  }

  /** Follows another schedule from now on, unless another process has moved the mark. */
  public void move(Mark seen, String cron, Instant now) {
    Mark next = mark(seen.mainKey(), cron, now);
    sessions.call(Statements.class, it -> it.replace(seen, next));
  }

  /**
   * Claims a firing, unless another process has. A watched task is owed a run from the same
   * transaction on, so that no crash can lose it.
   */
  public boolean claim(Mark seen, Instant now) {
    Mark next = mark(seen.mainKey(), seen.cron(), now);
    return sessions.transaction(
        mappers -> {
          boolean won = mappers.of(Statements.class).replace(seen, next);
          if (won) {
            mappers.of(WatchMapper.class).want(seen.mainKey());
          }
          return won;
        });
  }

  private static Mark mark(String mainKey, String cron, Instant now) {
    return new Mark(mainKey, cron, now, UUID.randomUUID().toString());
  }
}
