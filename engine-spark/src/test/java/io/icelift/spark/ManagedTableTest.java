package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.LoadResult;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.lake.schema.TablePlan;
import io.icelift.testkit.Server;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads into tables that YAML declares. */
class ManagedTableTest extends LoadTestBase {
  private static final String ID = "{name: id, type: int, nullable: false}";
  private static final String TS = "{name: ts, type: timestamp_ntz}";
  private static final String ORDERS = ID + ", {name: status, type: string}, " + TS;
  private static final String FLAG = ", {name: ok, type: boolean, nullable: false, default: true}";

  @ParameterizedTest
  @EnumSource(Route.class)
  void sourceDriftIsReportedAndNotFollowed(Route route) {
    Job job = orders(Server.MYSQL).incr("ts").through(route, "upsert");
    declare(job, ORDERS, 2);
    String declared = job.table().schema().toString();
    source.execute(
        "ALTER TABLE orders ADD extra INT, MODIFY id BIGINT",
        "INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ", 5)");

    for (LoadResult result : List.of(job.run(), job.fullRefresh())) {
      assertThat(result.notes())
          .anyMatch(note -> note.contains("Left out the new column extra (int)"));
      assertThat(job.table().schema()).hasToString(declared);
      assertEqualsSource(job, "orders", "id, status");
    }

    source.execute("INSERT INTO orders VALUES (5000000000, 'b', " + at("09:00:00") + ", 5)");
    assertFails(Fault.DATA, job::run);
    declare(job, ORDERS.replace("type: int", "type: long") + ", {name: extra, type: int}", 2);
    job.run();
    assertEqualsSource(job, "orders", "id, status, extra");
  }

  @ParameterizedTest
  @CsvSource({
    "2, upsert, COPY",
    "2, append, COPY",
    "2, replace, QUERY",
    "3, upsert, QUERY",
    "3, append, COPY"
  })
  void aDefaultShowsInOldRowsAndFillsLaterLoads(int format, String mode, Route route) {
    Job job = orders(Server.H2).set("write_mode", mode).through(route, mode);
    if (!mode.equals("replace")) {
      job.incr("ts");
    }
    declare(job, ORDERS, format);
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ")");
    job.run();

    declare(job, ORDERS + FLAG, format);
    assertThat(job.rows("id, ok")).containsExactly("1|true");

    source.execute("INSERT INTO orders VALUES (2, 'b', " + at("08:00:01") + ")");
    job.run();
    assertThat(job.rows("id, ok")).containsExactlyInAnyOrder("1|true", "2|true");
    assertThat(TestLake.sql("SELECT count(*) FROM " + job.target() + " WHERE ok"))
        .containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void laterLoadsStoreTheDefaultOfTheirDay(int format) {
    Job job = orders(Server.H2).incr("ts");
    declare(job, ORDERS, format);
    int id = 0;
    for (String column :
        List.of(
            "",
            ", {name: n, type: int, default: 1}",
            ", {name: n, type: int, default: 2}",
            ", {name: n, type: int}")) {
      declare(job, ORDERS + column, format);
      source.execute(
          "INSERT INTO orders VALUES (%d, 'a', %s)".formatted(++id, at("0" + id + ":00:00")));
      job.run();
    }

    assertThat(job.rows("id, n")).containsExactlyInAnyOrder("1|1", "2|1", "3|2", "4|NULL");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void defaultsFillEveryTypeNestedFieldsAndPartitions(int format) {
    Job job =
        orders(Server.H2).sql("SELECT id, named_struct('status', status) AS s FROM ${source}");
    source.execute("INSERT INTO orders (id, status) VALUES (1, 'a'), (2, 'b')");
    String columns =
        """
        {name: s, type: struct, fields: [{name: status, type: string}, {name: n, type: long, nullable: false, default: 7}]},
        {name: t, type: string, default: 北}, {name: m, type: "decimal(9,2)", default: 1.5}, {name: f, type: float, default: 0.5},
        {name: d, type: date, default: 2024-01-31}, {name: i, type: timestamp, default: "2024-01-31 09:00:00"},
        {name: u, type: uuid, default: 00000000-0000-0000-0000-000000000001},
        {name: b, type: binary, default: 00FF}, {name: x, type: "fixed[1]", default: 0A},""";
    declare(
        job, columns.replace('\n', ' ') + ID, format, "partition_spec: [{field: t}, {field: id}]");

    job.run();

    assertThat(job.rows("s.n, t, m, f, string(d), string(i), u, hex(b), hex(x)"))
        .hasSize(2)
        .containsOnly(
            "7|北|1.50|0.5|2024-01-31|2024-01-31 09:00:00|00000000-0000-0000-0000-000000000001|00FF|0A");
  }

  @Test
  void aLoadThatABackfillOvertakesPublishesNoRowWithoutTheDefault() {
    Job job = orders(Server.H2).incr("ts");
    declare(job, ORDERS, 2);
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ")");
    job.run();
    source.execute("INSERT INTO orders VALUES (2, 'b', " + at("09:00:00") + ")");

    job.option("retries", "1").beforePublish(() -> declare(job, ORDERS + FLAG, 2)).run();

    assertThat(job.rows("id, ok")).containsExactlyInAnyOrder("1|true", "2|true");
  }

  @Test
  void aRenamedColumnIsNotLeftEmptyAndADeprecatedOneIsLeftOut() {
    Job job = orders(Server.H2).incr("ts");
    declare(job, ORDERS, 2);
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ")");
    job.run();

    declare(job, ID + ", {name: state, type: string, renamed_from: status}, " + TS, 2);
    assertFails(Fault.CONFIG, job::run).hasMessageContaining("status was renamed to state");
    source.execute("ALTER TABLE orders RENAME COLUMN status TO state");
    job.run();
    assertEqualsSource(job, "orders", "id, state");

    declare(job, ID + ", {name: state, type: string, deprecated: true}, " + TS, 2);
    source.execute("INSERT INTO orders VALUES (2, 'b', " + at("09:00:00") + ")");
    job.run();
    assertThat(job.rows("id, _col_deprecated_state")).containsExactlyInAnyOrder("1|a", "2|NULL");
  }

  @Test
  void aLoadThatTheFirstApplyOvertakesLeavesNoValuesForALaterColumn() {
    Job job = orders(Server.H2).incr("ts");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ")");
    job.run();
    source.execute(
        "ALTER TABLE orders ADD extra INT",
        "INSERT INTO orders VALUES (2, 'b', " + at("09:00:00") + ", 5)");

    job.option("retries", "1").beforePublish(() -> declare(job, ORDERS, 2)).run();
    declare(job, ORDERS + ", {name: other, type: int}", 2);

    assertThat(job.rows("id, other")).containsExactlyInAnyOrder("1|NULL", "2|NULL");
  }

  @ParameterizedTest
  @CsvSource({"upsert, 1|a|NULL", "append, 1|NULL|a"})
  void aColumnThatTakesOverANameIsNewToTheLoad(String mode, String row) {
    Job job = orders(Server.H2).incr("ts").set("write_mode", mode);
    if (mode.equals("append")) {
      job.option("on_change", "keep");
    }
    declare(job, ORDERS, 2);
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ")");
    job.run();
    source.execute("INSERT INTO orders VALUES (2, 'b', " + at("09:00:00") + ")");
    job.run();

    declare(job, ORDERS + ", {name: was, type: string, renamed_from: status}", 2);
    job.run();

    assertThat(job.rows("id, status, was")).hasSize(2).contains(row);
  }

  private static void declare(Job job, String columns, int format, String... lines) {
    String yaml =
        "table_name: %s\nschema: {columns: [%s]}\ntable_properties: {format-version: %d}"
            .formatted(job.target(), columns, format);
    DeclaredTable table =
        new TableYaml(Set.of("iceberg"), TestLake.ZONE)
            .read(List.of(new TableFile("t.yaml", yaml + "\n" + String.join("\n", lines))))
            .get(0);
    TablePlan.of(TestLake.CATALOG, table)
        .apply(TestLake.ENGINE.backfillWorkers(new Cancellation()));
  }
}
