package io.icelift.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.lineage.Dataset;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Origin;
import io.icelift.testkit.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LineageTest extends LoadTestBase {
  @Test
  void aCopyMapsItsColumnsByName() {
    Job job =
        table(Server.MYSQL, "orders", "id INT PRIMARY KEY, Status TEXT, n INT, secret TEXT")
            .sql("secret IS NULL AND `status` <> 'n'")
            .option("exclude_columns", "[secret]")
            .option("mask", "{status: phone}")
            .option("add_columns", "{region: east}")
            .option("column_types", "{n: long}");

    Flow flow = job.process().trace().flows().get(0);

    assertThat(flow.from().tables())
        .containsExactly(new Dataset(List.of("shop", source.name(), "orders")));
    assertThat(flow.target()).hasToString(job.target());
    assertThat(lines(flow))
        .containsExactly(
            "id: orders.id",
            "Status: orders.Status/masked",
            "n: orders.n/transformation",
            "region: ",
            "rows: orders.Status/filter orders.secret/filter");
  }

  @Test
  void everyShardIsASourceAndTheirNamesAreAdded() {
    table(Server.H2, "o_1", "id INT PRIMARY KEY");
    Job job =
        table(Server.H2, "o_2", "id INT PRIMARY KEY")
            .set("source_table", "o_[1-2]")
            .option("shard_column", "origin");

    assertThat(lines(job.process().trace().flows().get(0)))
        .containsExactly("id: o_1.id o_2.id", "origin: ", "rows: ");
    assertThat(query(job, "queried", "SELECT * FROM ${source}"))
        .containsExactly("id: o_1.id o_2.id", "origin: ", "rows: ", "tables: o_1 o_2");
  }

  @Test
  void aQueryIsFollowedThroughAllThatSqlCanDo() {
    Job job = table(Server.H2, "o", "id INT PRIMARY KEY, c INT, amount INT, status VARCHAR(9)");
    table(Server.H2, "unused", "id INT");
    Job customers = table(Server.H2, "c", "id INT, name VARCHAR(9), vip BOOLEAN");
    customers.run();
    String lake = customers.target();

    assertThat(
            query(
                job,
                "joined",
                """
                WITH never AS (SELECT * FROM shop.unused),
                  paid AS (SELECT c AS who, amount * 2 AS gross FROM ${source} WHERE status = 'paid')
                SELECT k.name, sum(p.gross) AS total, count(*) AS n, max(q.who) AS other
                FROM paid p JOIN %s k ON k.id = p.who CROSS JOIN paid q GROUP BY ROLLUP (k.name)"""
                    .formatted(lake)))
        .containsExactly(
            "name: c.name",
            "total: o.amount/aggregation",
            "n: ",
            "other: o.c/aggregation",
            "rows: c.id/join c.name/group_by o.c/join o.status/filter",
            "tables: c o");
    assertThat(
            query(
                job,
                "stacked",
                """
                SELECT id AS a, status AS b FROM shop.o UNION SELECT id, upper(name) FROM %1$s
                EXCEPT SELECT amount, 'x' FROM shop.o"""
                    .formatted(lake)))
        .startsWith("a: c.id o.id", "b: c.name/transformation o.status");
    assertThat(
            query(
                job,
                "nested",
                """
                SELECT (SELECT max(name) FROM %1$s k WHERE k.id = o.c) AS name,
                  CASE WHEN status = 'paid' THEN amount END AS paid,
                  sum(amount) OVER (PARTITION BY c) AS share, part
                FROM ${source} o LATERAL VIEW explode(split(status, ',')) AS part
                WHERE EXISTS (SELECT * FROM %1$s k WHERE k.vip) AND o.id IN (SELECT id FROM shop.o)"""
                    .formatted(lake)))
        .containsExactly(
            "name: c.name/aggregation",
            "paid: o.amount/transformation o.status/conditional",
            "share: o.amount/aggregation o.c/window",
            "part: o.status/transformation",
            "rows: c.id/filter c.vip/filter o.c/filter o.id/filter",
            "tables: c o");
  }

  @Test
  void eachStatementThatWritesRowsHasItsFlow() {
    Job job = table(Server.H2, "o", "id INT, amount INT, status VARCHAR(9)");
    job.run();
    String namespace = "iceberg." + source.name();

    List<Flow> flows =
        job.set("source_table", null)
            .set("target_table", null)
            .sql(
                """
                CREATE TEMPORARY VIEW v AS SELECT id AS k, amount + 1 AS more FROM shop.o;
                CREATE TABLE $.made AS SELECT k, more FROM v;
                WITH w AS (SELECT * FROM $.o) INSERT INTO $.made SELECT amount, id FROM w;
                MERGE INTO $.made m USING $.o s ON m.k = s.id
                  WHEN MATCHED AND s.status = 'x' THEN UPDATE SET more = s.amount
                  WHEN NOT MATCHED THEN INSERT (k, more) VALUES (s.id, 0);
                DELETE FROM $.made WHERE k IN (SELECT id FROM $.o);
                ALTER TABLE $.made ADD COLUMN later INT"""
                    .replace("$", namespace))
            .process()
            .trace()
            .flows();

    assertThat(flows)
        .extracting(flow -> flow.target().toString())
        .containsOnly(namespace + ".made");
    assertThat(flows.get(0).from().tables()).extracting(Dataset::system).containsExactly("shop");
    assertThat(flows)
        .map(LineageTest::lines)
        .containsExactly(
            List.of("k: o.id", "more: o.amount/transformation", "rows: "),
            List.of("k: o.amount", "more: o.id", "rows: "),
            List.of("k: o.id", "more: o.amount", "rows: o.id/join o.status/filter"),
            List.of("rows: o.id/filter"));
  }

  private static List<String> query(Job job, String target, String sql) {
    Flow flow = job.into(target).sql(sql).process().trace().flows().get(0);
    List<String> lines = lines(flow);
    lines.add(
        flow.from().tables().stream()
            .map(LineageTest::brief)
            .sorted()
            .collect(joining(" ", "tables: ", "")));
    return lines;
  }

  private static List<String> lines(Flow flow) {
    List<String> lines = new ArrayList<>();
    flow.from().columns().forEach((name, origins) -> lines.add(name + ": " + text(origins)));
    lines.add("rows: " + text(flow.from().rows()));
    return lines;
  }

  private static String text(Set<Origin> origins) {
    return origins.stream()
        .map(
            it ->
                brief(it.table())
                    + "."
                    + it.column()
                    + "/"
                    + it.how().name().toLowerCase(Locale.ROOT))
        .map(text -> text.replace("/identity", ""))
        .sorted()
        .collect(joining(" "));
  }

  private static String brief(Dataset table) {
    return table.parts().get(table.parts().size() - 1);
  }
}
