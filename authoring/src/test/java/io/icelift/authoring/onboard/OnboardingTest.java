package io.icelift.authoring.onboard;

import static io.icelift.authoring.Desk.SIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.authoring.Desk;
import io.icelift.config.DatasourceRow;
import io.icelift.config.SubRow;
import io.icelift.lake.Catalogs;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnboardingTest {
  @TempDir Path warehouse;

  @Test
  void leavesOthersDataAndItsOwnTablesAlone() {
    try (Desk desk =
            new Desk(
                Server.H2,
                "INSERT INTO t_etl_v2_main (main_code) VALUES ('dw')",
                "INSERT INTO t_etl_v2_sub (main_code, sub_code, target_table, custom_sql) VALUES ('dw', 'q', 'iceberg.ods.queried', '/* why */ SELECT 1'), ('dw', 's', 'spark_only.ods.s', 'SELECT 1')");
        ScratchDatabase source = Server.H2.newDatabase();
        Catalogs catalogs = catalogs()) {
      for (String table : List.of("theirs", "declared", "queried", "t_etl_v2_datasource")) {
        source.execute("CREATE TABLE " + table + " (id INT)");
      }
      Schema schema = new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
      Catalog lake = catalogs.get("iceberg");
      lake.createTable(TableIdentifier.of("ods", "declared"), schema);
      lake.createTable(TableIdentifier.of("ods", "Theirs"), schema).newAppend().commit();

      Onboarding.Result result =
          onboarding(desk, source).onboard(request("ods", "{table}"), SIGNED);

      assertThat(result.added()).extracting(Onboarding.Added::table).containsExactly("declared");
      assertThat(result.skipped().toString())
          .contains("iceberg.ods.theirs has data", "dw/q writes", "Icelift's own");

      new Onboarding(desk.store, desk.editor, catalogs, ZoneOffset.UTC)
          .onboard(
              new OnboardRequest(
                  "shop", "dw", "spark_only.ods", null, List.of("theirs"), List.of(), "{table}"),
              SIGNED);
      assertThat(desk.store.read("dw").subs())
          .extracting(SubRow::options)
          .contains("{adopt_target: false}");
    }
  }

  private Catalogs catalogs() {
    return new Catalogs(
        Map.of("iceberg", Map.of("type", "hadoop", "warehouse", warehouse.toString())),
        Configuration::new,
        getClass().getClassLoader());
  }

  @Test
  void choosesFromMySqlsCatalogAndAddsOnlyWhatIsNew() {
    try (Desk desk = new Desk(Server.H2);
        ScratchDatabase source = Server.MYSQL.newDatabase()) {
      String stamp = " TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP";
      source.execute(
          "CREATE TABLE orders (id INT PRIMARY KEY, updated_at DATETIME NOT NULL, touched"
              + stamp
              + ", KEY (touched))",
          "CREATE TABLE named (a INT, b INT, gmt_modified DATETIME, PRIMARY KEY (b, a), KEY (a, gmt_modified))",
          "CREATE TABLE uniq (n INT UNIQUE, a INT NOT NULL, b INT NOT NULL, t"
              + stamp
              + ", UNIQUE (a, b), UNIQUE (a, (b + 1)), KEY (t))",
          "CREATE TABLE keyless (t" + stamp + ")",
          "CREATE TABLE events (id INT AUTO_INCREMENT PRIMARY KEY, created_at DATETIME)",
          "CREATE TABLE constant (id INT PRIMARY KEY, updated_at DATETIME NOT NULL DEFAULT '2000-01-01' ON UPDATE CURRENT_TIMESTAMP)",
          "CREATE TABLE moving (id INT, t" + stamp + ", PRIMARY KEY (id, t))",
          "CREATE TABLE fired (id INT PRIMARY KEY, seen DATETIME NOT NULL, t DATETIME NOT NULL, KEY (t))",
          "CREATE TRIGGER f BEFORE UPDATE ON fired FOR EACH ROW IF NEW.seen = OLD.seen THEN SET NEW.t = NOW(); END IF",
          "CREATE TABLE `Odd.名` (id INT PRIMARY KEY, `a,b`" + stamp + ", KEY (`a,b`))",
          "CREATE TABLE `odd-名` (id INT)",
          "CREATE VIEW v AS SELECT * FROM orders");
      Onboarding onboarding = onboarding(desk, source);

      Onboarding.Result dry = onboarding.onboard(request("ods", "ods_{table}"), null);
      assertThat(choices(dry))
          .containsExactly(
              "Odd.名|a,b|[id]|the database sets it on update|0",
              "constant|null|[]|updated_at defaults to a constant, so new rows could be missed|0",
              "events|null|[]|no time of change; if rows are only ever added, set incr_field to created_at|0",
              "fired|t|[id]|a trigger sets it on update|0",
              "keyless|null|[]|no key, so a changed row could not replace its old one; set key_fields, and incr_field to t|0",
              "moving|null|[]|no time of change|0",
              "named|gmt_modified|[b, a]|named like a time of change|3",
              "orders|touched|[id]|the database sets it on update|0",
              "uniq|t|[a, b]|the database sets it on update; the key is a unique index|0");
      assertThat(dry.added().get(6).load().warnings().toString())
          .contains("does not set", "may be NULL", "no index starts with");
      assertThat(dry.skipped())
          .extracting(it -> it.table() + ": " + it.reason().split(";")[0])
          .containsExactly("odd-名: ods/odd_名 writes iceberg.ods.ods_odd_名", "v: a view");
      assertThat(desk.store.mainCodes()).isEmpty();

      assertThat(onboarding.onboard(request("ods", "ods_{table}"), SIGNED).edit().versions())
          .isEqualTo(Map.of("ods", 1L));
      assertThat(
              desk.database.query(
                  "SELECT source_table, target_table, incr_field, key_fields FROM t_etl_v2_sub WHERE sub_code IN ('odd_名', 'uniq') ORDER BY sub_code"))
          .containsExactly(
              "`Odd.名`|iceberg.ods.ods_odd_名|`a,b`|NULL", "uniq|iceberg.ods.ods_uniq|t|a, b");

      desk.database.execute(
          "UPDATE t_etl_v2_sub SET task_status = 0, target_table = 'iceberg.x.y', source_table = '"
              + source.name()
              + ".ORDERS' WHERE sub_code = 'orders'",
          "UPDATE t_etl_v2_sub SET sub_code = 'fresh' WHERE sub_code = 'events'");
      desk.database.execute(
          "INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table) VALUES ('ods', 's', 'fr_[01-02]', 'iceberg.x.s')");
      source.execute("CREATE TABLE fresh (id INT)", "CREATE TABLE fr_01 (id INT)");
      Onboarding.Result again =
          onboarding.onboard(request("ODS", "ods_{table}", "fr*", "ORDERS", "events", "v"), SIGNED);
      assertThat(again.added())
          .extracting(Onboarding.Added::subCode)
          .containsExactly("fresh_2", "v");
      assertThat(again.present()).containsExactly("events", "fr_01", "orders");
      assertThat(desk.versions("ods").get(2))
          .isEqualTo("3|analyst|added fresh_2; added v|Onboarded shop: because");

      Onboarding.Result other = onboarding.onboard(request("other", "ods_{table}", "uniq"), SIGNED);
      assertThat(other.skipped()).singleElement().asString().contains("ods/uniq writes");
      assertThat(desk.store.mainCodes()).containsExactly("ods");
      assertThatThrownBy(() -> onboarding.onboard(request("ods", "{table}", "ordres"), SIGNED))
          .hasMessageContaining("Did you mean 'orders'?");
    }
  }

  @Test
  void choosesFromPostgresCatalog() {
    try (Desk desk = new Desk(Server.H2);
        ScratchDatabase source = Server.POSTGRESQL.newDatabase()) {
      source.execute(
          "CREATE SCHEMA sales",
          "SET search_path = sales",
          "CREATE DOMAIN moment AS timestamptz",
          "CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.t := now(); RETURN NEW; END'",
          "CREATE TABLE fired (id int PRIMARY KEY, updated_at timestamp, t moment NOT NULL DEFAULT now())",
          "CREATE INDEX ON fired (t)",
          "CREATE TRIGGER f BEFORE UPDATE ON fired FOR EACH ROW EXECUTE FUNCTION touch()",
          "CREATE TABLE partial (a int NOT NULL, b int NOT NULL, c int NOT NULL, updated_at timestamp NOT NULL, UNIQUE (b, c) INCLUDE (a))",
          "CREATE UNIQUE INDEX ON partial (a) WHERE b > 0",
          "CREATE TABLE parted (id int PRIMARY KEY, updated_at bigint) PARTITION BY HASH (id)",
          "CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 1, REMAINDER 0)");

      Onboarding.Result result =
          onboarding(desk, source)
              .onboard(
                  new OnboardRequest(
                      "shop", "ods", "iceberg.ods", "SALES", List.of(), List.of(), "{db}_{table}"),
                  SIGNED);
      assertThat(choices(result))
          .containsExactly(
              "fired|t|[id]|a trigger sets it on update|0",
              "parted|null|[]|updated_at is bigint, not a time|0",
              "partial|updated_at|[b, c]|named like a time of change; the key is a unique index|2");
      assertThat(desk.database.query("SELECT source_table, target_table FROM t_etl_v2_sub"))
          .contains("sales.fired|iceberg.ods.sales_fired");
    }
  }

  @Test
  void choosesFromJdbcMetadataAndTestsDatasources() {
    try (Desk desk = new Desk(Server.H2);
        ScratchDatabase source = Server.H2.newDatabase()) {
      source.execute(
          "CREATE TABLE a (id INT PRIMARY KEY, tags INT ARRAY, t TIMESTAMP DEFAULT LOCALTIMESTAMP ON UPDATE LOCALTIMESTAMP NOT NULL)",
          "CREATE VIEW v AS SELECT * FROM a");
      Onboarding onboarding = onboarding(desk, source);
      OnboardRequest mistyped =
          new OnboardRequest("shop", "ods", "icebreg.ods", null, List.of(), List.of(), "{table}");
      assertThat(onboarding.onboard(mistyped, SIGNED).edit().errors())
          .singleElement()
          .asString()
          .contains("Did you mean 'iceberg'?");
      assertThat(choices(onboarding.onboard(request("ods", "{table}"), SIGNED)))
          .containsExactly("a|t|[id]|the database sets it on update|0");
      assertThat(desk.database.query("SELECT options FROM t_etl_v2_sub"))
          .containsExactly("{column_types: {'tags': string}}");

      DatasourceService datasources =
          new DatasourceService(desk.store, desk.editor, ZoneOffset.UTC);
      assertThat(datasources.test(List.of()).get(0).server().tables()).isEqualTo(2);
      DatasourceRow wrong = new DatasourceRow("shop", source.url(), "nobody", "hunter2", "8", null);
      assertThatThrownBy(() -> datasources.add(wrong, false, SIGNED))
          .hasMessageContaining("--replace");
      assertThat(datasources.add(wrong, true, SIGNED).versions()).isEqualTo(Map.of("ods", 2L));
      assertThat(datasources.test(List.of("SHOP")).get(0).error())
          .contains("Cannot connect to datasource shop");
      assertThat(datasources.list()).extracting(DatasourceRow::password).containsExactly("***");
    }
  }

  private Onboarding onboarding(Desk desk, ScratchDatabase source) {
    new DatasourceService(desk.store, desk.editor, ZoneOffset.UTC)
        .add(
            new DatasourceRow("shop", source.url(), source.user(), null, "8", null), false, SIGNED);
    return new Onboarding(desk.store, desk.editor, catalogs(), ZoneOffset.UTC);
  }

  private static OnboardRequest request(String mainCode, String name, String... tables) {
    return new OnboardRequest(
        "shop", mainCode, "iceberg.ods", null, List.of(tables), List.of(), name);
  }

  /** Table, incr_field, key, reason and the number of warnings. */
  private static List<String> choices(Onboarding.Result result) {
    return result.added().stream()
        .map(
            it ->
                "%s|%s|%s|%s|%d"
                    .formatted(
                        it.table(),
                        it.load().incrField(),
                        it.load().key(),
                        it.load().reason(),
                        it.load().warnings().size()))
        .toList();
  }
}
