package io.icelift.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.testkit.Server;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What both contenders are asked to do.
 *
 * @param changedPercent null to time the first load; else the load after this much has changed
 * @param query over {@code orders} and {@code customer}; its result is the one target
 */
record Workload(
    String name,
    Dataset dataset,
    @Nullable Integer changedPercent,
    boolean syncDeletes,
    @Nullable String partitionBy,
    @Nullable String query) {
  static final Dataset LINEITEM = lineitem(1);
  static final Dataset FORTY = small("forty", 40, 5000);

  static final List<Workload> HEADLINE =
      List.of(
          first("full", LINEITEM),
          changed("nightly", FORTY, 2),
          changed("scattered", LINEITEM, 1),
          first("first-40", FORTY));

  static final List<Workload> WIDTH =
      List.of(
          first(
              "postgresql",
              new Dataset("lineitem", Server.POSTGRESQL, List.of(SourceTable.lineitem(0.5)))),
          first("200-columns", one("wide", Server.MYSQL, SourceTable.wide(150_000))),
          first(
              "long-text",
              one(
                  "text",
                  Server.MYSQL,
                  SourceTable.ordersWith("body TEXT", false, 50_000, SourceTable::longText))),
          first("nulls", one("sparse", Server.MYSQL, SourceTable.sparse(1_000_000))),
          first("text-key-first", textKeys()),
          changed("text-key", textKeys(), 1),
          first("uuid-key-first", uuidKeys()),
          changed("uuid-key", uuidKeys(), 1),
          new Workload("by-month", lineitem(0.3), null, false, "month(l_shipdate)", null),
          new Workload("1000-partitions", shops(), null, false, "shop", null),
          new Workload(
              "join",
              shops(),
              null,
              false,
              null,
              "SELECT /*+ BROADCAST(c) */ o_orderkey, o_orderdate, o.amount, o_comment, c_name, c_mktsegment FROM orders o JOIN customer c ON o_custkey = c_custkey WHERE o_orderstatus <> 'P'"),
          new Workload("sync-deletes", shops(), 1, true, null, null),
          first("1000-sub-tasks", small("thousand", 1000, 100)));

  static Workload first(String name, Dataset dataset) {
    return new Workload(name, dataset, null, false, null, null);
  }

  static Workload changed(String name, Dataset dataset, int percent) {
    return new Workload(name, dataset, percent, false, null, null);
  }

  static Dataset lineitem(double scale) {
    return one("lineitem_" + Math.round(scale * 10), Server.MYSQL, SourceTable.lineitem(scale));
  }

  static Dataset small(String name, int tables, int rows) {
    return new Dataset(
        name,
        Server.MYSQL,
        IntStream.rangeClosed(1, tables)
            .mapToObj(i -> SourceTable.orders("orders_" + i, i, rows))
            .toList());
  }

  /** The tables that get a target. */
  List<SourceTable> loaded() {
    return dataset.tables().stream().filter(table -> !table.name().equals("customer")).toList();
  }

  private static Dataset textKeys() {
    return one(
        "text_key",
        Server.MYSQL,
        SourceTable.ordersWith(
            "code VARCHAR(40)",
            true,
            1_000_000,
            order -> order.getClerk() + "/" + order.getOrderKey()));
  }

  private static Dataset uuidKeys() {
    return one(
        "uuid_key",
        Server.POSTGRESQL,
        SourceTable.ordersWith(
            "id UUID",
            true,
            1_000_000,
            order -> UUID.nameUUIDFromBytes(Long.toString(order.getOrderKey()).getBytes(UTF_8))));
  }

  private static Dataset shops() {
    return new Dataset(
        "shops",
        Server.MYSQL,
        List.of(
            SourceTable.ordersWith(
                "shop INT", false, 1_000_000, order -> order.getCustomerKey() % 1000),
            SourceTable.customer()));
  }

  private static Dataset one(String name, Server server, SourceTable table) {
    return new Dataset(name, server, List.of(table));
  }
}
