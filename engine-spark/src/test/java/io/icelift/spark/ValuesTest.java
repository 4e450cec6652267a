package io.icelift.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Awkward values from source to reader. The source module tries every type on its own. */
class ValuesTest extends LoadTestBase {
  private final TimeZone jvmZone = TimeZone.getDefault();

  /** A column's type, the literal stored in it, and how Spark shows it in the business zone. */
  private record Case(String type, String literal, String shown) {}

  @BeforeEach
  void moveTheJvmToBerlin() {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
  }

  @AfterEach
  void moveItBack() {
    TimeZone.setDefault(jvmZone);
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void fromMySql(Route route) {
    assertArrive(
        Server.MYSQL,
        route,
        new Case("TINYINT(1)", "-5", "-5"),
        new Case("TINYINT UNSIGNED", "200", "200"),
        new Case("INT UNSIGNED", "4000000000", "4000000000"),
        new Case("BIGINT UNSIGNED", "18446744073709551615", "18446744073709551615"),
        new Case("BIT(8)", "5", "5"),
        new Case("BIT(1)", "NULL", "NULL"),
        new Case("ENUM('s','large')", "'s'", "s"),
        new Case("CHAR(8)", "'a'", "a"),
        new Case("FLOAT", "1.234567", "1.234567"),
        new Case("TIME", "'30:15:00'", "30:15:00"),
        new Case("TIME", "'-02:00:00'", "-02:00:00"),
        new Case(
            "DECIMAL(65,30)",
            "1.000000000000000000000000000001",
            "1.000000000000000000000000000001"),
        new Case(
            "DECIMAL(38,10)",
            "-9999999999999999999999999999.9999999999",
            "-9999999999999999999999999999.9999999999"),
        new Case("YEAR", "0", "0"),
        new Case("YEAR", "2155", "2155"),
        new Case("DATETIME", "'2024-05-01 09:00'", "2024-05-01 09:00:00"),
        new Case("TIMESTAMP", "'2024-05-01 01:00:00+00:00'", "2024-05-01 09:00:00"),
        new Case("DATETIME(6)", "'2024-03-31 02:30:00.000001'", "2024-03-31 02:30:00.000001"),
        new Case("DATE", "'1000-03-01'", "1000-03-01"),
        new Case("DATE", "'1582-10-10'", "1582-10-10"),
        new Case("POINT", "POINT(1, 2)", "0x0101000000000000000000F03F0000000000000040"),
        new Case("BLOB", "X'00FF'", "0x00FF"),
        new Case("SET('a','b')", "'b,a'", "a,b"),
        new Case("VARCHAR(9) CHARSET gbk", "'客户'", "客户"),
        new Case("TEXT CHARSET utf8mb4", "'\uD83E\uDDCA '", "\uD83E\uDDCA "));
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void fromPostgreSql(Route route) {
    assertArrive(
        Server.POSTGRESQL,
        route,
        new Case("numeric", "1e-25", "0.0000000000000000000000001"),
        new Case("numeric", "1e30", "1" + "0".repeat(30)),
        new Case("numeric", "'NaN'", "NaN"),
        new Case("float8", "'NaN'", "NaN"),
        new Case("float8", "'-0'", "-0.0"),
        new Case("boolean", "true", "true"),
        new Case(
            "uuid",
            "'00000000-0000-0000-0000-00000000000a'",
            "00000000-0000-0000-0000-00000000000a"),
        new Case("jsonb", "'{\"a\":1}'", "{\"a\": 1}"),
        new Case("int[]", "'{1,NULL}'", "[1, null]"),
        new Case("text[]", "ARRAY['a,b', 'NULL']", "[a,b, NULL]"),
        new Case("bytea", "'\\x00ff'", "0x00FF"),
        new Case("timestamp", "'2024-03-31 02:30'", "2024-03-31 02:30:00"),
        new Case("timestamptz", "'2024-05-01 01:00Z'", "2024-05-01 09:00:00"),
        new Case("date", "'1582-10-10'", "1582-10-10"));
  }

  /** Through a first load and through a merge, which must then find the row unchanged. */
  private void assertArrive(Server server, Route route, Case... cases) {
    String columns =
        IntStream.range(0, cases.length)
            .mapToObj(i -> ", c" + i + " " + cases[i].type())
            .collect(joining());
    String literals = Stream.of(cases).map(each -> ", " + each.literal()).collect(joining());
    String shown = Stream.of(cases).map(each -> "|" + each.shown()).collect(joining());
    Job job =
        table(server, "t", "id INT PRIMARY KEY" + columns)
            .through(route, "upsert")
            .set("write_mode", "upsert");
    source.execute("INSERT INTO t VALUES (1" + literals + ")");
    job.run();
    source.execute("INSERT INTO t VALUES (2" + literals + ")");
    assertThat(job.run().rowsWritten()).isEqualTo(1);
    assertThat(job.run().rowsWritten()).isZero();
    assertThat(job.rows("*")).containsExactlyInAnyOrder(1 + shown, 2 + shown);
  }

  @ParameterizedTest
  @CsvSource({
    "MYSQL, COPY, 0000-00-00",
    "MYSQL, QUERY, 2024-00-10",
    "POSTGRESQL, COPY, infinity",
    "POSTGRESQL, QUERY, -infinity"
  })
  void anImpossibleDateIsRefusedByNameOrCounted(Server server, Route route, String date) {
    Job job =
        table(server, "t", "id INT PRIMARY KEY, due DATE NOT NULL")
            .incr("due")
            .through(route, "upsert");
    source.execute(
        server == Server.MYSQL ? "SET sql_mode = ''" : "SELECT 1",
        "INSERT INTO t VALUES (1, '2024-05-01'), (2, '" + date + "')");
    assertFails(Fault.DATA, job::run).hasMessageContainingAll("due", "id = 2", "invalid_values");
    assertThat(job.option("invalid_values", "set_null").run().invalidValues()).isEqualTo(1);
    assertThat(job.rows("*")).containsExactlyInAnyOrder("1|2024-05-01", "2|NULL");
    assertThat(job.watermark().orElseThrow().largest()).hasToString("2024-05-01");
  }

  @Test
  void aConditionCanLeaveImpossibleValuesOut() {
    Job job =
        table(Server.MYSQL, "t", "id INT PRIMARY KEY, due DATE").incr("id").sql("YEAR(due) > 0");
    source.execute(
        "SET sql_mode = ''", "INSERT INTO t VALUES (1, '2024-05-01'), (2, '0000-00-00')");
    job.run();
    assertThat(job.run().invalidValues()).isZero();
    assertThat(job.rows("id")).containsExactly("1");
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void aValueOfFiftyMegabytes(Route route) {
    Job job =
        table(Server.MYSQL, "t", "id INT PRIMARY KEY, body LONGBLOB")
            .through(route, "upsert")
            .set("write_mode", "upsert");
    source.execute("INSERT INTO t VALUES (1, 'small')");
    job.run();
    source.execute("UPDATE t SET body = REPEAT(X'00FF0102FE', 10 * 1024 * 1024)");
    job.run();
    assertEqualsSource(job, "t", "id, LENGTH(body), MD5(body)");
  }

  @OnEveryServerAndRoute
  void aTableThatIsReadInParallelArrivesWhole(Server server, Route route) {
    Job job =
        table(server, "t", "a VARCHAR(20), b INT, PRIMARY KEY (a, b)").through(route, "replace");
    source.execute(
        "CREATE TABLE n (i INT)",
        "INSERT INTO n VALUES "
            + IntStream.range(0, 520).mapToObj(i -> "(" + i + ")").collect(joining(",")));
    source.execute(
        "INSERT INTO t SELECT CONCAT(CASE MOD(x.i, 2) WHEN 0 THEN 'B' ELSE 'c' END, x.i), y.i FROM n x, n y",
        server == Server.POSTGRESQL ? "ANALYZE t" : "ANALYZE TABLE t");
    job.run();
    assertEqualsSource(job, "t", "count(*), count(DISTINCT CONCAT(a, ' ', b)), sum(b)");
    assertThat(job.table().currentSnapshot().summary().get("total-data-files"))
        .isNotEqualTo(server == Server.H2 ? "0" : "1");
  }
}
