package io.icelift.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.MainTask.EngineType;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.load.Columns;
import io.icelift.run.SubTaskResult;
import io.icelift.testkit.Trino;
import io.icelift.trino.load.Scratch;
import io.icelift.trino.sql.TrinoTypes;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Trino writes the types and values that Spark does, whose own tests say what those must be. */
class EqualValuesTest extends SiteTestBase {
  /** Loads by both engines, and gives Trino's result. */
  private SubTaskResult assertEqualLoads(int rows, String... cells) {
    site.sub("by_spark", cells).sub("by_trino", cells);
    SubTaskResult spark = site.use(EngineType.SPARK).run("by_spark");
    SubTaskResult trino = site.use(EngineType.TRINO).run("by_trino");
    assertThat(columns("by_trino")).isEqualTo(columns("by_spark"));
    assertThat(site.rows("by_trino", "*"))
        .hasSize(rows)
        .containsExactlyInAnyOrderElementsOf(site.rows("by_spark", "*"));
    assertThat(site.sql("SELECT * FROM ~.by_spark EXCEPT ALL SELECT * FROM ~.by_trino")).isEmpty();
    assertThat(trino.invalidValues()).isEqualTo(spark.invalidValues());
    return trino;
  }

  private List<String> columns(String table) {
    return site.table(table).schema().columns().stream()
        .map(
            column ->
                Columns.fold(column.name())
                    + " "
                    + TrinoTypes.nameOf(column.type())
                    + " "
                    + column.doc())
        .toList();
  }

  @Test
  void mySqlTypes() {
    open(EngineType.TRINO)
        .source
        .execute(
            "SET sql_mode = 'ALLOW_INVALID_DATES'",
            """
        CREATE TABLE t (Id INT PRIMARY KEY COMMENT 'it''s the key', flag TINYINT(1), tiny TINYINT UNSIGNED, i INT UNSIGNED, big BIGINT UNSIGNED,
          b1 BIT(1), b8 BIT(8), b64 BIT(64), y YEAR, d DECIMAL(38,10), huge DECIMAL(65,30), f FLOAT, dbl DOUBLE, day DATE, dt DATETIME(6),
          ts TIMESTAMP(6) NULL, tm TIME(3), c CHAR(8), `客户 名称` TEXT, `a.b` ENUM('s','large'), `order` SET('x','y'), `q"'@` JSON,
          gbk VARCHAR(8) CHARSET gbk, bin VARBINARY(8), geo GEOMETRY) CHARSET utf8mb4""",
            """
        INSERT INTO t VALUES
          (1, 3, 200, 4000000000, 18446744073709551615, 1, 5, 18446744073709551615, 0, -1234567890123456789012345678.0123456789,
            1e34, 1.234567, 0.1, '1582-10-10', '1000-03-01 02:30:00.000001', '2024-05-01 09:00:00.123456', '-30:15:00.5', 'a', '😀 \\\\ ',
            's', 'x,y', '{"b": 1, "a": 2.50}', '中?', X'00FF', ST_GeomFromText('POINT(1 2)')),
          (2, -5, 0, 0, 0, 0, 0, 0, 2155, 0, -1e-30, -3.4e38, 4.9e-324, '9999-12-31', '1991-04-14 02:30:00', '1970-01-01 08:00:01', '00:00:00',
            '', '', 'large', '', 'null', '', '', NULL)""",
            "INSERT INTO t (Id) VALUES (3)",
            "INSERT INTO t (Id, day, dt, ts) VALUES (4, '0000-00-00', '2024-00-10', 0), (5, '2023-02-29', NULL, NULL)");
    site.sub("strict", "source_table", "T", "options", "columns: [id, ts]");
    assertThat(site.failure("strict")).contains("Column ts", "Id = 4", "invalid_values");
    assertThat(site.exists("strict")).isFalse();

    assertThat(
            assertEqualLoads(
                    5,
                    "source_table",
                    "t",
                    "incr_field",
                    "ts",
                    "options",
                    "invalid_values: set_null")
                .invalidValues())
        .isEqualTo(4);
    assertThat(site.rows("by_trino", "id, unix_micros(ts)")).contains("1|1714525200123456");

    site.source.execute("UPDATE t SET ts = '2024-05-01 09:00:01', dbl = 2 WHERE id = 2");
    assertThat(counts(site.run("by_trino"))).containsExactly(5L, 1L, 1L);
  }

  @Test
  void postgresqlTypes() {
    String schema = open(EngineType.TRINO).source.name();
    Trino.database()
        .execute(
            "CREATE SCHEMA " + schema,
            "SET search_path = " + schema,
            "CREATE TYPE mood AS ENUM ('ok')",
            "CREATE DOMAIN price AS numeric(6,2)",
            """
        CREATE TABLE "T" (id int8 PRIMARY KEY, b bool, s int2, r real, dbl float8, n numeric, p price, neg numeric(3,-2), m money, day date,
          ts timestamp, tz timestamptz, c char(4), bytes bytea, u uuid, j jsonb, iv interval, tm time, ip inet, e mood,
          ints int[], texts text[], days date[], reals real[], blobs bytea[])""",
            """
        INSERT INTO "T" VALUES
          (1, true, -3, 'NaN', '-Infinity', 1e-25, 12.5, 12300, 1.5, '0044-03-15 BC', '1000-03-01 00:00:00.000001', '1969-12-31 23:59:59.999999+00', 'a',
            decode(repeat('00ff', 60), 'hex'), 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"b": 1, "a": 2.50}', '1 year 2 mons 04:00', '24:00:00', '10.0.0.1', 'ok',
            '{1,NULL}', '{"a,b","NULL",NULL,"\\\\\\""}', '{1582-10-10}', '{1.1,NaN}', '{"\\\\x00ff"}')""",
            "INSERT INTO \"T\" (id, j, ints, tz) VALUES (2, '{\"a\": 1}', '{}', '2024-05-01 09:00+08')",
            "INSERT INTO \"T\" (id, j, p, day, tz, ints, days) VALUES (3, '{\"a\": 1}', 'NaN', 'infinity', '-infinity', '{{1},{2}}', '{infinity}'), (4, '{}', 1, NULL, NULL, NULL, NULL)");
    try {
      SubTaskResult first =
          assertEqualLoads(
              3,
              "source_db",
              "pg",
              "source_table",
              schema + ".t",
              "incr_field",
              "tz",
              "custom_sql",
              "j ? 'a'",
              "options",
              "invalid_values: set_null");
      assertThat(first.invalidValues()).isEqualTo(5);
      assertThat(first.loads().get(0).watermark().largest()).hasToString("2024-05-01 01:00:00Z");
      assertThat(first.notes()).isEmpty();
    } finally {
      Trino.database().execute("DROP SCHEMA " + schema + " CASCADE");
    }
  }

  @Test
  void columnTypes() {
    open(EngineType.TRINO)
        .source
        .execute(
            "CREATE TABLE t (txt VARCHAR(30), num DECIMAL(10,3), yes INT, near DECIMAL(20,0), local DATETIME(6), day DATETIME, at TIMESTAMP NULL, raw DATE)",
            """
        INSERT INTO t VALUES (' 12.50 ', 7.000, 1, 9007199254740993, '2024-05-01 09:00:00.5', '2024-05-01', '2024-05-01 00:00:00', '2024-05-01'),
          ('12.55', 7.001, 2, -1, '1991-04-14 02:30:00', '2024-05-01 00:00:01', '2024-05-01 08:00:00', NULL)""");
    SubTaskResult result =
        assertEqualLoads(
            2,
            "source_table",
            "t",
            "options",
            "{invalid_values: set_null, column_types: {txt: 'decimal(5,1)', num: int, yes: boolean, near: double, local: timestamp, day: date, at: date, raw: string}}");
    assertThat(result.invalidValues()).isEqualTo(6);

    site.set(
        "by_trino",
        "options",
        "column_types: {txt: 'decimal(5,1)', num: int, yes: boolean, near: double, local: timestamp, day: date, at: date, raw: string}");
    assertThat(site.failure("by_trino")).contains("cannot be stored unchanged");
  }

  @Test
  void masksGiveEqualTextsAndNoClearValueIsWritten(@TempDir Path folder) throws IOException {
    String key = "a key of 中文 and 'quotes'";
    Path keyFile = Files.writeString(folder.resolve("key"), key);
    open(EngineType.TRINO)
        .source
        .execute(
            "CREATE TABLE t (id INT PRIMARY KEY, h TEXT, hd DECIMAL(12,9), hday DATE, hb BLOB, phone TEXT, digits BIGINT, mail TEXT, card TEXT, gone DOUBLE, dropped TEXT) CHARSET utf8mb4",
            """
        INSERT INTO t VALUES (1, 'secret-1', 0.00000001, '0999-01-02', X'00FF', '13812345678', 13812345678, 'secret@b@example.com', '110101199003074578', 1, 'secret'),
          (2, '', -1, NULL, '', '😀2345678', -5, '😀b@x.cn', '12345678', NULL, NULL), (3, '😀', NULL, NULL, NULL, '123', NULL, 'secret@中', '', 2, ''),
          (4, NULL, NULL, NULL, NULL, '', NULL, '', NULL, NULL, NULL), (5, NULL, NULL, NULL, NULL, NULL, NULL, '😀bc@x\\n', NULL, NULL, NULL)""");
    String masks =
        "mask_key: '${file:%s}', mask: {id: hash, h: hash, hd: hash, hday: hash, hb: hash, phone: phone, digits: phone, mail: email, card: id_number, gone: set_null, dropped: drop}"
            .formatted(keyFile);
    site.source.execute(
        "CREATE TABLE t_etl_v2_mask_key (secret TEXT) CHARSET utf8mb4",
        "INSERT INTO t_etl_v2_mask_key VALUES (''), (NULL), ('zz, an earlier key'), ('%s')"
            .formatted(key.replace("'", "''")));
    assertEqualLoads(
        5,
        "source_table",
        "t",
        "processor",
        "Desensitize",
        "options",
        "{" + masks + ", add_columns: {day: '${biz_date}', tag: 'of ${label}'}}");

    List<String> staged = new ArrayList<>();
    site.source.execute("UPDATE t SET h = 'secret-2' WHERE id = 1");
    site.beforePublishing(
        () -> {
          String table =
              Scratch.of(
                      "icelift_scratch",
                      new TaskKey("m", "by_trino"),
                      TableName.of(List.of("iceberg", site.source.name(), "by_trino")))
                  .prefix();
          for (String name :
              Site.askTrino("SHOW TABLES FROM iceberg.icelift_scratch LIKE '" + table + "%'")) {
            staged.addAll(site.sql("SELECT * FROM iceberg.icelift_scratch." + name));
          }
        });
    site.run("by_trino");
    assertThat(staged)
        .hasSize(5)
        .noneMatch(row -> row.contains("secret") || row.contains("13812345678"));

    site.set(
        "by_trino",
        "custom_sql",
        "SELECT CAST(h AS integer) AS h FROM ${source}",
        "options",
        "{mask_key: '${file:%s}', mask: {h: hash}}".formatted(keyFile));
    assertThat(site.failure("by_trino")).contains("Trino's web UI", "TRY_CAST");
    site.set("by_trino", "custom_sql", "SELECT h, CAST(mail AS integer) AS n FROM ${source}");
    site.set("by_trino", "target_table", "~.other");
    assertThat(site.failure("by_trino")).contains("Trino query").doesNotContain("secret");
    site.source.execute("DELETE FROM t_etl_v2_mask_key WHERE secret LIKE 'a key%'");
    site.set("by_trino", "custom_sql", "SELECT h FROM ${source}");
    assertThat(site.failure("by_trino")).contains("t_etl_v2_mask_key does not hold mask_key");

    List<String> hashing =
        Site.askTrino(
            "SELECT query_id FROM system.runtime.queries WHERE source = 'icelift m/by_trino' AND query LIKE '%hmac_sha256%' AND state = 'FINISHED'");
    assertThat(hashing).isNotEmpty();
    for (String id : hashing) {
      assertThat(detailsOf(id))
          .contains("hmac_sha256", "outputStage")
          .doesNotContainIgnoringCase("quotes", HexFormat.of().formatHex(key.getBytes(UTF_8)));
    }
    assertThat(
            site.config.query("SELECT * FROM t_etl_v2_sub_run").toString()
                + site.config.query("SELECT * FROM t_etl_v2_trino_state"))
        .doesNotContain("secret", key, HexFormat.of().formatHex(key.getBytes(UTF_8)));
  }

  /** What Trino's web UI shows of a query: its text, session, plan and statistics. */
  private static String detailsOf(String queryId) throws IOException {
    URLConnection connection =
        URI.create(Trino.url().replace("jdbc:trino", "http") + "/v1/query/" + queryId)
            .toURL()
            .openConnection();
    connection.setRequestProperty("X-Trino-User", "etl");
    try (InputStream body = connection.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
