package io.icelift.store;

import io.icelift.error.Fault;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.jspecify.annotations.Nullable;

/**
 * Where a Spark application's driver meets whoever submitted it, and its own later attempts. A
 * cluster passes on neither a driver's output nor its exit status.
 */
public final class Submissions {
  /** The Spark property that gives a driver its submission's key. */
  public static final String KEY_PROPERTY = "spark.icelift.submission";

  /** A row of {@code t_etl_v2_submission}, whose comments say what each column means. */
  public record Row(
      @Nullable String driver,
      long beats,
      @Nullable String stopReason,
      List<String> runIds,
      @Nullable Integer exitStatus,
      @Nullable Fault fault,
      @Nullable String message) {
    public Row {
      runIds = List.copyOf(runIds);
    }
  }

  interface Statements {
    @Select("SELECT * FROM t_etl_v2_submission WHERE submission_key = #{key}")
    Row find(String key);

    @Insert(
        """
        INSERT INTO t_etl_v2_submission (submission_key, created_at, beats, run_ids)
        VALUES (#{key}, #{now}, 0, '[]')""")
    void insert(String key, Instant now);

    @Update(
        """
        UPDATE t_etl_v2_submission SET driver = #{driver}
        WHERE submission_key = #{key} AND driver IS NULL AND stop_reason IS NULL""")
    void claim(String key, String driver);

    @Update(
        """
        UPDATE t_etl_v2_submission SET beats = beats + 1, run_ids = #{runIds}
        WHERE submission_key = #{key}""")
    void beat(String key, String runIds);

    @Update(
        """
        UPDATE t_etl_v2_submission SET stop_reason = #{reason}
        WHERE submission_key = #{key} AND stop_reason IS NULL""")
    void stop(String key, String reason);

    @Update(
        """
        UPDATE t_etl_v2_submission
        SET exit_status = #{exitStatus}, fault = #{fault}, message = #{message}
        WHERE submission_key = #{key}""")
    void end(String key, int exitStatus, @Nullable Fault fault, @Nullable String message);
  }

  private final Sessions sessions;

  public Submissions(ConfigStore store) {
    this.sessions = store.sessions();
  }

  /** Makes the row, unless it is there. */
  public Row open(String key) {
    sessions.insertIfAbsent(Statements.class, it -> it.insert(key, Instant.now()));
    return find(key);
  }

  public Row find(String key) {
    return after(key, it -> {});
  }

  /** Gives the submission to this driver, unless another has it or it was stopped. */
  public Row claim(String key, String driver) {
    return after(key, it -> it.claim(key, driver));
  }

  /** Shows that the driver is alive, and what it has started. */
  public Row beat(String key, List<String> runIds) {
    return after(key, it -> it.beat(key, Json.write(runIds)));
  }

  /** Asks the driver to stop. If there is none yet, there will be none. */
  public Row stop(String key, String reason) {
    return after(key, it -> it.stop(key, reason));
  }

  /** Takes a fault if the command failed as a whole, rather than with the result of a run. */
  public void end(String key, int exitStatus, @Nullable Fault fault, @Nullable String message) {
    after(key, it -> it.end(key, exitStatus, fault, message));
  }

  private Row after(String key, Consumer<Statements> change) {
    return sessions.call(
        Statements.class,
        it -> {
          change.accept(it);
          return it.find(key);
        });
  }
}
