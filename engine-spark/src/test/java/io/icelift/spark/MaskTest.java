package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.column.Mask;
import io.icelift.column.MaskKey;
import io.icelift.column.Masker;
import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.load.Columns;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Masks and added columns. */
class MaskTest extends LoadTestBase {
  private static final String KEY = "0123456789abcdef";
  private static final String PHONE = "13812345678";
  private static final String MASKS =
      "{ID: hash, phone: phone, email: email, born: set_null, note: drop}";

  @TempDir Path folder;

  @OnEveryServerAndRoute
  void masksThroughUpsertsAndDeletes(Server server, Route route) throws IOException {
    Job job =
        people(server)
            .incr("ts")
            .option("sync_deletes", "true")
            .option("add_columns", "{at: '${load_time}', day: '${biz_date}', n: 7}");
    job.sql(route == Route.COPY ? "note <> 'gone'" : "SELECT * FROM ${source} WHERE note <> 'gone'")
        .set("write_mode", "upsert");
    job.run();
    assertThat(job.rows("id, phone, email, born, day, n"))
        .containsExactlyInAnyOrder(
            hash("a") + "|138****5678|a***@x.org|NULL|2024-03-01|7",
            hash("b") + "|NULL||NULL|2024-03-01|7",
            hash("c") + "|**|***|NULL|2024-03-01|7",
            hash("d") + "|NULL|NULL|NULL|2024-03-01|7");
    assertThat(Columns.names(job.table().schema()))
        .containsExactly("id", "phone", "email", "born", "ts", "at", "day", "n");
    assertThat(job.on("2024-03-02").run().snapshotId()).isNull();

    source.execute("DELETE FROM people WHERE id = 'b'");
    source.execute("UPDATE people SET note = 'gone' WHERE id = 'c'");
    source.execute("UPDATE people SET phone = 13900001111 WHERE id = 'd'");
    job.run();

    assertThat(job.rows("id, phone, day"))
        .containsExactlyInAnyOrder(
            hash("a") + "|138****5678|2024-03-01", hash("d") + "|139****1111|2024-03-02");
    assertThat(job.rows("count(DISTINCT at)")).containsExactly("2");
    assertThat(
            TestLake.sql("SELECT readable_metrics FROM " + job.target() + ".all_data_files")
                .toString())
        .contains("138****5678")
        .doesNotContain(PHONE, "ann@");
    assertThat(job.table().properties().toString()).doesNotContain(KEY);
  }

  @Test
  void appendsEachRowOnceThoughMasksMakeThemAlike() {
    Job job =
        table(Server.MYSQL, "calls", "phone VARCHAR(20), ts DATETIME")
            .incr("ts")
            .option("mask", "{phone: phone}")
            .option(
                "add_columns",
                "{run: '${run_id}', at: '${load_time}', day: '${biz_date:yyyyMMdd}'}");
    source.execute("INSERT INTO calls VALUES ('13800005678', " + at("10:00:00") + ")");
    job.run();
    source.execute("INSERT INTO calls VALUES ('13811115678', " + at("10:00:00") + ")");
    job.on("2024-03-02").run();
    job.run();

    assertThat(job.rows("phone, day"))
        .containsExactlyInAnyOrder("138****5678|20240301", "138****5678|20240302");
  }

  @Test
  void fillsOldRowsWithANewOrChangedAddedColumn() {
    Job job = orders(Server.MYSQL).incr("ts");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("10:00:00") + ")");
    job.run();
    job.option("add_columns", "{day: '${biz_date-1}'}").run();
    assertThat(job.rows("day")).containsExactly("2024-02-29");
    job.option("add_columns", "{region: 1}").option("column_types", "{region: string}").run();
    job.option("add_columns", "{region: east}").run();
    assertThat(job.rows("region")).containsExactly("east");

    job.set("key_fields", "region, id").option("sync_deletes", "true").fullRefresh();
    assertThat(job.run().snapshotId()).isNull();
    assertFails(Fault.CONFIG, job.option("add_columns", "{region: load_time}")::run)
        .hasMessageContaining("\"${load_time}\"");
    assertFails(Fault.CONFIG, job.option("add_columns", "{STATUS: x}")::run)
        .hasMessageContaining("of that name already");
  }

  @Test
  void refusesMasksThatWouldLeakOrMergeRows() throws IOException {
    Job job = people(Server.MYSQL).incr("ts");

    assertFails(Fault.CONFIG, job.option("mask", "{phnoe: phone}")::run)
        .hasMessageContaining("Did you mean 'phone'?");
    assertFails(Fault.CONFIG, job.option("mask", "{id: id_number}")::run)
        .hasMessageContaining("one key");
    assertFails(Fault.CONFIG, job.option("mask", "{ts: drop}")::run)
        .hasMessageContaining("watermark");
    assertFails(Fault.CONFIG, job.option("mask", "{born: phone}")::run)
        .hasMessageContaining("type date");
    assertFails(Fault.CONFIG, job.option("mask", "{phone: phone}").set("key_fields", "phone")::run)
        .hasMessageContaining("one key");
    job.set("key_fields", null).set("write_mode", "upsert");
    assertFails(Fault.CONFIG, job.sql("SELECT id, CAST(ts AS string) AS phone FROM ${source}")::run)
        .hasMessageContaining("watermark");
    job.incr(null).set("write_mode", null);
    for (String risk : List.of("CAST(email AS int) > 0", "email = 5", "trim(email) = 5")) {
      job.option("mask", "{email: email}")
          .sql("SELECT DISTINCT email FROM ${source} WHERE " + risk);
      assertFails(Fault.CONFIG, job::run).hasMessageContaining("task logs would show");
    }
    job.option("mask", "{phone: phone}");
    assertFails(Fault.CONFIG, job.sql("SELECT phone, phone AS p FROM ${source}")::run)
        .hasMessageContaining("as p, in the clear");
    assertFails(Fault.CONFIG, job.sql("SELECT phone, phone AS p FROM shop.people")::run)
        .hasMessageContaining("as p, in the clear");
    assertFails(Fault.CONFIG, job.sql("SELECT DISTINCT phone FROM ${source}")::run)
        .hasMessageContaining("local disks");
    assertFails(
            Fault.CONFIG,
            job.sql("SELECT phone FROM ${source} WHERE id IN (SELECT id FROM shop.people)")::run)
        .hasMessageContaining("local disks");
    assertFails(Fault.CONFIG, job.sql("INSERT INTO iceberg.a.b SELECT * FROM shop.people")::process)
        .hasMessageContaining("would ignore it");
    job.sql(null).option("mask", "{id: hash}");
    assertFails(Fault.CONFIG, job.option("mask_key", keyFile("short"))::run)
        .hasMessageContaining("16 characters");
    assertFails(Fault.CONFIG, job.option("mask_key", "null")::run)
        .hasMessageContaining("needs a secret key");

    job.option("mask", "{id: id_number}").run();
    assertThat(job.rows("id")).containsExactly("*", "*", "*", "*");
    assertThat(job.table().schema().identifierFieldIds()).isEmpty();
  }

  @Test
  void asksForAFullRefreshWhenMaskOrKeyChanges() throws IOException {
    Job job = people(Server.MYSQL).incr("ts").option("mask", "null").option("on_change", "keep");
    job.run();

    assertFails(Fault.CONFIG, job.option("mask", MASKS)::run)
        .hasMessageContaining("id, phone, email, born, note")
        .hasMessageContaining("--full-refresh");
    assertThat(job.fullRefresh().notes()).anyMatch(note -> note.contains("Earlier snapshots"));
    assertThat(job.rows("max(note), max(phone)")).containsExactly("NULL|138****5678");
    assertThat(job.option("mask_key", keyFile("\uFEFF" + KEY + "\r\n")).run().snapshotId())
        .isNull();
    assertFails(Fault.CONFIG, job.option("mask_key", keyFile(KEY + "2"))::run)
        .hasMessageContaining("mask_key of id is");
    assertFails(Fault.CONFIG, job.option("mask", "null")::run)
        .hasMessageContaining("--full-refresh");
    assertFails(Fault.CONFIG, job.option("mask", MASKS).set("sub_code", "renamed")::run)
        .hasMessageContaining("--full-refresh");
  }

  @Test
  void keepsClearValuesOutOfFailures() throws IOException {
    Job job =
        table(Server.POSTGRESQL, "people", "id TEXT PRIMARY KEY, born DATE, n TEXT")
            .option("mask", "{id: hash, born: hash}")
            .option("mask_key", keyFile(KEY));
    source.execute("INSERT INTO people VALUES ('ann@x.org', 'infinity', 'many')");
    assertHides(job, "with id = ***");

    source.execute("UPDATE people SET born = NULL");
    assertHides(job.sql("CAST(id AS INT) > 0"), "22P02");
    assertHides(
        job.sql("SELECT id, born, CAST(id AS INT) AS n FROM ${source}"), "CAST_INVALID_INPUT");
    assertHides(
        job.sql("SELECT id, born, reflect('java.lang.Long', 'parseLong', id) AS n FROM ${source}"),
        "NumberFormatException");
    source.execute(
        "CREATE FUNCTION vet(t TEXT) RETURNS BOOLEAN AS $$ BEGIN RAISE 'bad %', t; END $$ LANGUAGE plpgsql");
    assertHides(job.sql("vet(id)"), "P0001");
    assertHides(job.sql(null).option("column_types", "{n: int}"), "n = 'many'");
  }

  @Test
  void keepsClearValuesOutOfWhatFunctionsRaise() throws IOException {
    assertHides(people(Server.MYSQL).sql("UUID_TO_BIN(email) IS NULL"), "HY000, error 1411");
  }

  @Test
  void refusesAConditionForWhichSparkWouldShuffleClearRows() throws IOException {
    Job clear = people(Server.MYSQL).option("mask", "null");
    clear.run();
    Job job =
        new Job(source, "masked")
            .set("source_table", clear.target())
            .option("mask", "{phone: phone}");

    assertFails(Fault.CONFIG, job.sql("id IN (SELECT id FROM shop.people)")::run)
        .hasMessageContaining("local disks");
    job.sql("id = 'a'").run();
    assertThat(job.rows("phone")).containsExactly("138****5678");
  }

  @Test
  void checksShowNoRowThatIsOlderThanTheMask() throws IOException {
    Job job =
        people(Server.MYSQL)
            .option("mask", "null")
            .option("add_columns", "{day: '${biz_date}'}")
            .option("replace_where", "day = ${biz_date}");
    job.run();
    job.on("2024-03-02").option("mask", "{email: email}").fullRefresh();

    job.option(
        "checks",
        "[{accepted_values: {email: [none]}}, {sql: 'SELECT email FROM ${target}'},"
            + " {sql: 'SELECT id FROM ${target} WHERE CAST(email AS INT) > 0'}]");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll("fail 3 of 3", "gives 8 rows. Not shown", "on a value. Not shown")
        .hasMessageNotContaining("ann@");
  }

  private static void assertHides(Job job, String expected) {
    assertThatThrownBy(job::run)
        .hasMessageContaining(expected)
        .satisfies(
            failure ->
                assertThat(Causes.chain(failure).toString()).doesNotContain("ann@", "infinity"));
  }

  private Job people(Server server) throws IOException {
    Job job =
        table(
            server,
            "people",
            "id VARCHAR(9) PRIMARY KEY, phone BIGINT, email VARCHAR(40), born DATE, note VARCHAR(9), ts "
                + zoneless(server));
    source.execute(
        """
        INSERT INTO people VALUES ('a', %s, 'ann@x.org', '1990-01-02', '', %2$s), ('b', NULL, '', NULL, '', %2$s),
          ('c', 12, 'none', NULL, '', %2$s), ('d', NULL, NULL, NULL, '', %2$s)
        """
            .formatted(PHONE, at("10:00:00")));
    return job.option("mask", MASKS).option("mask_key", keyFile(KEY));
  }

  private String keyFile(String key) throws IOException {
    return "'${file:" + Files.writeString(Files.createTempFile(folder, "key", ""), key) + "}'";
  }

  private static String hash(String text) {
    return String.valueOf(
        new Masker(Mask.HASH, Types.StringType.get(), new MaskKey(KEY)).apply(text));
  }
}
