package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * Plays random histories against a real source and lake. However they go, one last run on the quiet
 * source must leave the target equal to it. For a long form, set the system property {@code
 * model.histories} to the number of histories per server.
 */
class ModelTest {
  private static final int KEYS = 12;

  enum Action {
    WRITE,
    WRITE_MORE,
    DELETE,
    BEGIN,
    COMMIT,
    ROLL_BACK_SOURCE,
    ADD_COLUMN,
    WIDEN_COLUMN,
    RUN,
    RUN_AGAIN,
    RUN_IN_PARTS,
    COMPACT,
    EXPIRE,
    ROLL_BACK_TARGET,
    FAIL_A_FILE,
    DIE_BEFORE_PUBLISH,
    COMPACT_BEFORE_PUBLISH,
    OVERLAP,
    LOSE_COMMIT,
    LOSE_COMMIT_REPLY,
    LOSE_RACE
  }

  enum Load {
    UPSERT_BY_TIME,
    UPSERT_BY_COUNTER,
    UPSERT_BY_QUERY,
    APPEND
  }

  record Step(Action action, int number) {}

  @Provide
  Arbitrary<List<List<Step>>> histories() {
    Arbitrary<Step> step =
        Combinators.combine(Arbitraries.of(Action.class), Arbitraries.integers().between(0, 999))
            .as(Step::new);
    return step.list()
        .ofMinSize(15)
        .ofMaxSize(25)
        .list()
        .ofSize(Integer.getInteger("model.histories", 4));
  }

  @Property(seed = "11", tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void onMySql(@ForAll("histories") List<List<Step>> histories) throws SQLException {
    play(Server.MYSQL, histories);
  }

  @Property(seed = "12", tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void onPostgreSql(@ForAll("histories") List<List<Step>> histories) throws SQLException {
    play(Server.POSTGRESQL, histories);
  }

  @Property(seed = "13", tries = 1, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void onH2(@ForAll("histories") List<List<Step>> histories) throws SQLException {
    play(Server.H2, histories);
  }

  private static void play(Server server, List<List<Step>> histories) throws SQLException {
    for (int i = 0; i < histories.size(); i++) {
      List<Step> history = histories.get(i);
      Load load = Load.values()[i % Load.values().length];
      try (ScratchDatabase source = server.newDatabase();
          Connection writer = source.connect();
          Connection slowWriter = source.connect()) {
        World world = new World(source, writer, slowWriter, load);
        for (Step step : history) {
          world.play(step);
        }
        world.verify();
      } finally {
        FaultyCatalog.heal();
      }
    }
  }

  private static final class World {
    private final ScratchDatabase source;
    private final Connection writer;
    private final Connection slowWriter;
    private final Load load;
    private final List<String> columns = new ArrayList<>(List.of("id", "status", "n", "counter"));
    private final Job job;
    private long counter;

    World(ScratchDatabase source, Connection writer, Connection slowWriter, Load load)
        throws SQLException {
      this.source = source;
      this.writer = writer;
      this.slowWriter = slowWriter;
      this.load = load;
      this.job = newJob();
      slowWriter.setAutoCommit(false);
      // Or MySQL locks the gaps between keys, and the other writer waits.
      slowWriter.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      source.execute(
          "CREATE TABLE t (id INT"
              + (load == Load.APPEND ? "" : " PRIMARY KEY")
              + ", status VARCHAR(9), n INT, counter BIGINT, ts "
              + LoadTestBase.zoneless(source.server())
              + ")");
      for (int key = 0; key < KEYS; key += 3) {
        write(writer, key, key);
      }
      job.run();
    }

    /** No lookback, so that only the watching of open transactions protects. */
    private Job newJob() {
      Job fresh =
          new Job(source, "t")
              .incr(load == Load.UPSERT_BY_COUNTER ? "counter" : "ts")
              .option("lookback", "0s")
              .set("partition_by", "status");
      if (load == Load.APPEND) {
        return fresh;
      }
      fresh
          .set("write_mode", "upsert")
          .option("sync_deletes", "true")
          .option("allow_empty", "true");
      return fresh.sql(
          load == Load.UPSERT_BY_QUERY
              ? "SELECT * FROM ${source} WHERE status <> 's0'"
              : "status <> 's0'");
    }

    void play(Step step) throws SQLException {
      int number = step.number();
      // Odd keys belong to the slow writer, so that neither waits for the other's locks.
      int evenKey = number % KEYS / 2 * 2;
      switch (step.action()) {
        case WRITE, WRITE_MORE -> write(writer, evenKey, number);
        case DELETE ->
            execute(writer, "DELETE FROM t WHERE id = " + (load == Load.APPEND ? -1 : evenKey));
        case BEGIN -> {
          write(slowWriter, evenKey + 1, number);
          write(writer, evenKey, number);
        }
        case COMMIT -> slowWriter.commit();
        case ROLL_BACK_SOURCE -> slowWriter.rollback();
        case ADD_COLUMN -> addColumn(number);
        case WIDEN_COLUMN ->
            alter(
                source.server() == Server.MYSQL
                    ? "MODIFY n BIGINT"
                    : "ALTER COLUMN n SET DATA TYPE BIGINT");
        case RUN, RUN_AGAIN -> job.run();
        case RUN_IN_PARTS -> TestLake.withPartSize(400, job::run);
        case COMPACT -> compact();
        case EXPIRE ->
            job.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(2).commit();
        case ROLL_BACK_TARGET -> rollBack();
        default -> runWithFault(step, evenKey);
      }
    }

    private void runWithFault(Step step, int key) throws SQLException {
      write(writer, key, step.number());
      switch (step.action()) {
        case FAIL_A_FILE -> FaultyCatalog.FILES_UNTIL_FAILURE.set(step.number() % 6);
        case DIE_BEFORE_PUBLISH ->
            job.beforePublish(
                () -> {
                  throw new IceliftException(Fault.CANCELLED, "Killed.");
                });
        case COMPACT_BEFORE_PUBLISH -> job.beforePublish(this::compact);
        case OVERLAP -> job.beforePublish(newJob()::run);
        case LOSE_COMMIT ->
            FaultyCatalog.NEXT_COMMIT.set(
                commit -> {
                  throw FaultyCatalog.connectionReset();
                });
        case LOSE_RACE ->
            FaultyCatalog.NEXT_COMMIT.set(
                commit -> {
                  throw new CommitFailedException("Stale");
                });
        default ->
            FaultyCatalog.NEXT_COMMIT.set(
                commit -> {
                  commit.run();
                  FaultyCatalog.FAILING_LOADS.set(step.number() % 2);
                  throw FaultyCatalog.connectionReset();
                });
      }
      try {
        job.run();
      } catch (IceliftException e) {
        assertThat(e.fault())
            .as(e.getMessage())
            .isIn(Fault.PASSING, Fault.EXTERNAL, Fault.CANCELLED);
      } finally {
        FaultyCatalog.heal();
        job.beforePublish(() -> {});
      }
    }

    /** The column's zone lies far behind every clock, so no row is in the future. */
    private void write(Connection connection, int key, int number) throws SQLException {
      if (load != Load.APPEND) {
        execute(connection, "DELETE FROM t WHERE id = " + key);
      } else {
        execute(connection, "SELECT count(*) FROM t");
      }
      String now =
          number % 7 == 0
              ? "NULL"
              : "'"
                  + LocalDateTime.now(ZoneOffset.ofHours(-12)).truncatedTo(ChronoUnit.MICROS)
                  + "'";
      execute(
          connection,
          "INSERT INTO t (id, status, n, counter, ts) VALUES ("
              + key
              + ", 's"
              + number % 4
              + "', "
              + number
              + ", "
              + ++counter
              + ", "
              + now
              + ")");
    }

    private void addColumn(int number) throws SQLException {
      // An append asks for a decision here, which is tested on its own.
      if (load != Load.APPEND) {
        columns.add("c" + columns.size());
        alter("ADD " + columns.get(columns.size() - 1) + " INT DEFAULT " + number);
      }
    }

    private void alter(String change) throws SQLException {
      slowWriter.commit();
      execute(writer, "ALTER TABLE t " + change);
    }

    private void compact() {
      TestLake.sql(
          "CALL iceberg.system.rewrite_data_files(table => '"
              + job.target()
              + "', options => map('rewrite-all', 'true'))");
    }

    private void rollBack() {
      Table table = job.table();
      Long parent = table.currentSnapshot().parentId();
      if (parent != null && table.snapshot(parent) != null) {
        table.manageSnapshots().rollbackTo(parent).commit();
      }
    }

    void verify() throws SQLException {
      slowWriter.commit();
      job.run();
      String selected = String.join(", ", columns);
      assertThat(job.rows(selected))
          .containsExactlyInAnyOrderElementsOf(
              source.query(
                  "SELECT "
                      + selected
                      + " FROM t"
                      + (load == Load.APPEND ? "" : " WHERE status <> 's0'")));
    }

    private static void execute(Connection connection, String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }
}
