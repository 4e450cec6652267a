package io.icelift.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.server.schema.Caller;
import io.icelift.server.schema.SchemaService;
import io.icelift.server.watch.RootReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes what this version stores, for {@link StoredFormatTest}. It runs only when it is named:
 * {@code -Dtest=WriteFixture -Dfixture=VERSION}.
 */
class WriteFixture {
  private static final String DECLARATION =
      """
      table_name: ods.customers
      schema:
        columns:
          - {name: id, type: int, nullable: false}
          - {name: phone, type: string, doc: masked}
          - {name: card, type: string}
          - {name: ts, type: timestamp_ntz}
      key: [id]
      table_properties: {team: crm}
      """;
  private static final String AGING =
      """
      schedule_cron: none
      tasks:
        - {name: orders, target_table: iceberg.ods.orders, options: {time_field: placed, retain: 30y}}
      """;

  @Test
  void write(@TempDir Path directory) throws IOException {
    Path fixture =
        StoredSite.FIXTURES.resolve(requireNonNull(System.getProperty("fixture"), "-Dfixture"));
    assertThat(fixture).as("A released version's fixture stays as it is").doesNotExist();
    System.setProperty("user.name", "analyst");
    try (StoredSite site = new StoredSite(directory)) {
      site.init();
      configure(site);
      firstDay(site);
      site.load(1);
      Path aging = Files.createDirectories(site.files.resolve("aging/sql"));
      Files.writeString(aging.resolve("sql.yaml"), AGING);
      assertThat(site.watch().run()).isEqualTo(RootReport.Run.SUCCEEDED);
      secondDay(site);
      site.load(2);
      FixtureFiles.save(site, fixture);
    }
    assertThat(fixture.resolve("config.sql")).content().doesNotContain(directory.toString());
  }

  private static void configure(StoredSite site) throws IOException {
    site.config.execute(
        "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username) VALUES ('shop', '%s', '%s')"
            .formatted(StoredSite.SOURCE_URL, site.source.user()),
        "INSERT INTO t_etl_v2_main (main_code, source_db) VALUES ('shop', 'shop')",
        """
        INSERT INTO t_etl_v2_sub
          (main_code, sub_code, source_table, target_table, incr_field, write_mode, custom_sql, options)
        VALUES
          ('shop', 'orders', 'orders', 'iceberg.ods.orders', 'ts', NULL, 'status <> ''draft''', NULL),
          ('shop', 'customers', 'customers', 'iceberg.ods.customers', 'ts', NULL, NULL,
            '{mask: {phone: phone, card: hash}, mask_key: "%s"}'),
          ('shop', 'clicks', 'clicks', 'iceberg.ods.clicks', 'id', 'append', NULL, NULL),
          ('shop', 'stock', 'stock', 'iceberg.ods.stock', NULL, 'snapshot', NULL, NULL),
          ('shop', 'payments', 'payment_[0-1]', 'iceberg.ods.payments', 'ts', NULL, NULL, NULL)
        """
            .formatted(StoredSite.MASK_KEY));
    Files.writeString(site.files.resolve("customers.yaml"), DECLARATION);
    try (SchemaService schemas = site.schemas()) {
      assertThat(schemas.apply(site.declaration(), new Caller("analyst", null)).status())
          .isEqualTo("OK");
    }
  }

  /** Each table has a row from before its next window, which only a reread would fetch. */
  private static void firstDay(StoredSite site) {
    site.source.execute(
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, status VARCHAR(9), total DECIMAL(9, 2), placed DATE, ts TIMESTAMP NULL)",
        "CREATE TABLE customers (id INT PRIMARY KEY, phone VARCHAR(20), card VARCHAR(20), ts DATETIME)",
        "CREATE TABLE clicks (id BIGINT PRIMARY KEY, page TEXT)",
        "CREATE TABLE stock (item VARCHAR(9) PRIMARY KEY, units INT)",
        "CREATE TABLE payment_0 (id INT PRIMARY KEY, cents INT, ts DATETIME)",
        "CREATE TABLE payment_1 LIKE payment_0",
        """
        INSERT INTO orders VALUES (1, 'paid', 1.10, '1990-01-01', '2024-04-01'),
          (2, 'new', 2.20, '2024-04-02', '2024-04-02'), (3, 'new', 3.30, '2024-04-03', '2024-04-03'),
          (4, 'new', 4.40, '2024-05-01', '2024-05-01')
        """,
        "INSERT INTO customers VALUES (1, '13800000001', 'c1', '2024-04-01'), (2, '13800000002', 'c2', '2024-05-01')",
        "INSERT INTO clicks VALUES (1, 'home'), (2, '首页')",
        "INSERT INTO stock VALUES ('ice', 10)",
        "INSERT INTO payment_0 VALUES (2, 200, '2024-04-01'), (4, 400, '2024-05-01')",
        "INSERT INTO payment_1 VALUES (1, 100, '2024-04-01'), (3, 300, '2024-04-20')");
  }

  private static void secondDay(StoredSite site) {
    site.config.execute("UPDATE t_etl_v2_main SET concurrency = 2 WHERE main_code = 'shop'");
    site.source.execute(
        "UPDATE orders SET status = 'paid', ts = '2024-05-02' WHERE id = 2",
        "UPDATE customers SET phone = '13900000002', ts = '2024-05-02' WHERE id = 2",
        "INSERT INTO clicks VALUES (3, 'cart')",
        "UPDATE stock SET units = 9",
        "UPDATE payment_0 SET cents = 401, ts = '2024-05-02' WHERE id = 4");
  }
}
