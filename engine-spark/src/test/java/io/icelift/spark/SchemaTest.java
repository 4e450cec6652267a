package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.load.Columns;
import io.icelift.sql.SqlSyntax;
import io.icelift.testkit.Server;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.Test;

class SchemaTest extends LoadTestBase {
  @Test
  void createsTheTargetWithTypesCommentsAndKey() {
    Job job =
        table(Server.H2, "items", "id BIGINT PRIMARY KEY, price DECIMAL(10,2) NOT NULL, made DATE")
            .set("partition_by", "months(made)\uFF0C bucket(4, ID)");
    source.execute(
        "COMMENT ON TABLE items IS 'For sale'", "COMMENT ON COLUMN items.price IS 'In euros'");
    job.run();
    assertThat(job.table().schema().asStruct())
        .hasToString(
            "struct<1: id: required long, 2: price: optional decimal(10, 2) (In euros), 3: made: optional date>");
    assertThat(job.table().schema().identifierFieldNames()).containsExactly("id");
    assertThat(job.table().properties()).containsEntry("comment", "For sale");
    assertThat(job.table().spec().fields())
        .extracting(field -> field.transform().toString())
        .containsExactly("month", "bucket[4]");
    assertThat(TableUtil.formatVersion(job.table())).isEqualTo(2);
  }

  @OnEveryServerAndRoute
  void loadsColumnsWithAwkwardNames(Server server, Route route) {
    UnaryOperator<String> quoted =
        name -> (server == Server.MYSQL ? SqlSyntax.MYSQL : SqlSyntax.STANDARD).quoteName(name);
    Job job =
        table(
                server,
                "odd",
                quoted.apply("a.b")
                    + " INT PRIMARY KEY, "
                    + quoted.apply("order")
                    + " INT, "
                    + quoted.apply("客户 名称")
                    + " VARCHAR(9), "
                    + quoted.apply("q\"`'?")
                    + " INT")
            .incr("`order`")
            .set("partition_by", "`客户 名称`")
            .through(route, "upsert");
    source.execute("INSERT INTO odd VALUES (1, 1, '甲/乙', 1), (2, 1, '甲/乙', 1)");
    job.run();
    source.execute(
        "UPDATE odd SET " + quoted.apply("order") + " = 2 WHERE " + quoted.apply("a.b") + " = 1");
    job.run();
    assertEqualsSource(job, "odd", "*");
    assertThat(Columns.names(job.table().schema()))
        .containsExactly("a.b", "order", "客户 名称", "q\"`'?");
  }

  @OnEveryServerAndRoute
  void followsASourceThatGainsLosesReordersAndWidensColumns(Server server, Route route) {
    Job job =
        table(server, "t", "id INT PRIMARY KEY, n INT, gone INT, ts " + zoneless(server))
            .incr("ts")
            .through(route, "upsert");
    source.execute(
        "INSERT INTO t VALUES (1, 1, 1, "
            + at("08:00:00")
            + "), (2, 2, 2, "
            + at("10:00:00")
            + ")");
    job.run();
    source.execute(
        "DROP TABLE t",
        "CREATE TABLE t (ts "
            + zoneless(server)
            + ", added VARCHAR(9), n BIGINT, id BIGINT PRIMARY KEY)",
        "INSERT INTO t VALUES ("
            + at("08:00:00")
            + ", 'default', 1, 1), ("
            + at("10:00:00")
            + ", NULL, 2, 2), ("
            + at("11:00:00")
            + ", 'x', 5000000000, 5000000000)");
    assertThat(job.run().notes())
        .anyMatch(note -> note.contains("Added column added"))
        .anyMatch(note -> note.contains("gone does not come any more"));
    assertThat(job.rows("id, n, gone, added"))
        .containsExactlyInAnyOrder(
            "1|1|NULL|default", "2|2|2|NULL", "5000000000|5000000000|NULL|x");
  }

  @OnEveryServerAndRoute
  void anIncompatibleChangeFailsWithRemediesThatWork(Server server, Route route) {
    Job job = table(server, "t", "id INT PRIMARY KEY, n INT").through(route, "replace");
    source.execute("INSERT INTO t VALUES (1, 1)");
    job.run();
    source.execute(
        "DROP TABLE t",
        "CREATE TABLE t (id VARCHAR(9) PRIMARY KEY, n VARCHAR(9))",
        "INSERT INTO t VALUES ('2', '007')");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll(
            "Column id comes as string but is int", "column_types: {id: int}", "--full-refresh");
    job.option("column_types", "{id: int, n: int}").run();
    assertThat(job.rows("id, n")).containsExactly("2|7");
    job.option("column_types", "{}").fullRefresh();
    assertThat(job.rows("id, n")).containsExactly("2|007");
  }

  @Test
  void driftCanBeRefusedOrIgnored() {
    Job job = table(Server.H2, "t", "id INT PRIMARY KEY, n INT, gone INT");
    source.execute("INSERT INTO t VALUES (1, 1, 1)");
    job.run();
    source.execute("ALTER TABLE t DROP COLUMN gone");
    assertFails(Fault.DATA, () -> job.option("schema_drift", "FAIL").run())
        .hasMessageContaining("has lost column gone");
    source.execute("ALTER TABLE t ADD more INT", "ALTER TABLE t ALTER COLUMN n BIGINT");
    assertFails(Fault.DATA, job::run).hasMessageContaining("has widened column n");
    job.option("schema_drift", "ignore").run();
    assertThat(job.rows("*")).containsExactly("1|1|NULL");
    source.execute("UPDATE t SET n = 5000000000");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll("the row id = 1", "n = 5000000000", "as int");
  }

  @Test
  void aFailedLoadLeavesTheSchemaAlone() {
    Job job = table(Server.H2, "t", "id INT PRIMARY KEY");
    source.execute("INSERT INTO t VALUES (1)");
    job.run();
    source.execute("ALTER TABLE t ADD more VARCHAR(9) DEFAULT 'x'");
    assertFails(Fault.DATA, () -> job.option("column_types", "{more: date}").run());
    assertThat(Columns.names(job.table().schema())).containsExactly("id");
  }

  @Test
  void fillsATableMadeByHandByNameAndAsksBeforeGivingATimeAZone() {
    Job job = orders(Server.H2).incr("ts").option("exclude_columns", "[status]");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("10:00:00") + ")");
    TestLake.sql(
        "CREATE TABLE " + job.target() + " (note STRING, TS TIMESTAMP, ID DECIMAL(12, 2))");
    assertFails(Fault.DATA, job::run).hasMessageContaining("column_types: {TS: timestamp}");
    job.option("column_types", "{ts: timestamp}").run();
    source.execute("UPDATE orders SET ts = " + at("11:00:00"));
    job.set("partition_by", "day(ts)").run();
    assertThat(job.rows("note, id, to_utc_timestamp(ts, 'Asia/Shanghai')"))
        .containsExactly("NULL|1.00|2024-05-01 03:00:00");
    assertThat(job.table().spec().fields()).hasSize(1);
  }

  @Test
  void nestedValuesAreLoadedComparedAndEvolved() {
    String columns =
        "id, ts, array(status, NULL) AS list, map(status, CAST(id AS DECIMAL(30, 5))) AS pairs, named_struct('n', id";
    Job job =
        orders(Server.H2)
            .incr("ts")
            .set("write_mode", "upsert")
            .sql("SELECT " + columns + ") AS nested FROM ${source}");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("10:00:00") + ")");
    job.run();
    assertThat(job.run().rowsWritten()).isZero();
    job.sql("SELECT " + columns + " + 1L, 'b', X'01') AS nested FROM ${source}").run();
    assertThat(job.rows("list, pairs, nested.n, nested.b"))
        .containsExactly("[a, null]|{a -> 1.00000}|2|0x01");
  }
}
