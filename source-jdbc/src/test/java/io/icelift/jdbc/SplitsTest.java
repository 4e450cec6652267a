package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.failure;
import static io.icelift.jdbc.Fixture.read;
import static io.icelift.jdbc.Fixture.splitBy;
import static io.icelift.jdbc.Fixture.within;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Window;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SplitsTest {
  private static final int ROWS = 20_000;

  private static void assertEveryRowOnce(List<List<String>> splits, int rows) {
    List<Integer> all =
        splits.stream().flatMap(List::stream).map(Integer::valueOf).sorted().toList();
    assertThat(all).isEqualTo(IntStream.rangeClosed(1, rows).boxed().toList());
  }

  @ParameterizedTest
  @EnumSource
  void splitsAreBalancedWhateverTheKeys(Server server) {
    // The values of the key (a, b) in row n, and the type of a.
    Map<String, String> keys =
        Map.of(
            "n, 0", "BIGINT",
            "CASE WHEN n < 100 THEN n - 9000000000000000000 ELSE n + 9000000000000000000 END, 0",
                "BIGINT",
            "n * n * n, 0", "BIGINT",
            "1, n", "INT",
            "CONCAT(CASE MOD(n, 3) WHEN 0 THEN 'a''' WHEN 1 THEN 'B' ELSE 'é' END, n), 0",
                "VARCHAR(20)");
    try (Fixture fixture = new Fixture(server).withNumbers(ROWS)) {
      keys.forEach(
          (values, type) -> {
            fixture.database.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (a " + type + ", b INT, n INT, PRIMARY KEY (a, b))",
                "INSERT INTO t SELECT " + values + ", n FROM numbers");

            List<List<String>> splits = read(fixture.open("t"), columns("n"), 4);
            assertEveryRowOnce(splits, ROWS);
            assertThat(splits.stream().map(List::size))
                .as(values)
                .hasSize(4)
                .allMatch(size -> size > ROWS / 4 * 0.7 && size < ROWS / 4 * 1.3);
          });
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "MYSQL; VARCHAR(9) COLLATE utf8mb4_0900_ai_ci; 0a,9z,B1,c2",
        "MYSQL; CHAR(9) CHARACTER SET gbk; 客,a,B,户",
        "MYSQL; VARCHAR(9) CHARACTER SET utf16; é,a,B,😀",
        "MYSQL; BINARY(16); é,a,B,0",
        "MYSQL; TIMESTAMP(1); 2024-01-01,2024-01-02,2024-01-03,2024-01-04",
        "MYSQL; BIGINT UNSIGNED; 0,18446744073709551613,18446744073709551614,18446744073709551615",
        "POSTGRESQL; text COLLATE \"unicode\"; 0a,9z,B1,c2",
        "POSTGRESQL; date; -infinity,2024-01-01,0001-01-01 BC,infinity",
        "POSTGRESQL; uuid; 00000000000000000000000000000000,7fffffffffffffffffffffffffffffff,80000000000000000000000000000000,ffffffffffffffffffffffffffffffff",
        "H2; UUID; 00000000000000000000000000000000,7fffffffffffffffffffffffffffffff,80000000000000000000000000000000,ffffffffffffffffffffffffffffffff",
        "H2; VARCHAR_IGNORECASE(9); 0a,9z,B1,c2"
      })
  void boundsFollowTheKeysOwnOrder(Server server, String type, String keys) {
    String[] values = keys.split(",");
    String rows =
        IntStream.range(0, 4)
            .mapToObj(i -> "('" + values[i] + "', " + (i + 1) + ")")
            .collect(joining(", "));
    try (Fixture fixture =
        new Fixture(
            server,
            "CREATE TABLE t (k " + type + " PRIMARY KEY, n INT)",
            "INSERT INTO t VALUES " + rows)) {
      List<List<String>> splits = read(fixture.open("t"), columns("n"), 8);
      assertEveryRowOnce(splits, 4);
      assertThat(splits).hasSize(4).allMatch(split -> split.size() == 1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void outerRangesAreOpenAndUnsafeTablesAreNotSplit(Server server) {
    try (Fixture fixture = new Fixture(server).withNumbers(100)) {
      fixture.database.execute(
          "CREATE VIEW v AS SELECT * FROM numbers",
          "CREATE TABLE heap AS SELECT * FROM numbers",
          "CREATE TABLE vacant (n INT PRIMARY KEY)");
      assertThat(read(fixture.open("v"), columns("n"), 4))
          .singleElement()
          .matches(rows -> rows.size() == 100);
      assertThat(read(fixture.open("heap"), columns("n"), 4))
          .singleElement()
          .matches(rows -> rows.size() == 100);
      assertThat(read(fixture.open("vacant"), columns("n"), 4)).containsExactly(List.of());
      assertThat(failure(Fault.CONFIG, () -> fixture.open("heap", splitBy("m"))))
          .hasMessageContainingAll("options.split_by", "'n'");

      JdbcTable table = fixture.open("numbers");
      try (JdbcScan scan = table.scan(columns("n"), 4)) {
        fixture.database.execute("INSERT INTO numbers VALUES (-5), (500)");
        assertThat(
                scan.splits().stream().flatMap(split -> read(table, columns("n"), split).stream()))
            .hasSize(102)
            .doesNotHaveDuplicates();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aColumnThatChangesIsSplitOnlyUnderASnapshot(Server server) {
    try (Fixture fixture = new Fixture(server).withNumbers(100)) {
      fixture.database.execute(
          "CREATE TABLE t AS SELECT n, NULLIF(MOD(n, 10), 0) AS bucket FROM numbers");
      JdbcTable table = fixture.open("t", splitBy("bucket"));
      try (JdbcScan scan = table.scan(columns("n"), 4)) {
        assertThat(scan.splits()).hasSize(server == Server.POSTGRESQL ? 3 : 1);
        List<List<String>> splits = new ArrayList<>();
        for (JdbcSplit split : scan.splits()) {
          splits.add(read(table, columns("n"), split));
          fixture.database.execute("UPDATE t SET bucket = 10 - bucket");
        }
        assertEveryRowOnce(splits, 100);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void splitCountFollowsSizeCoresAndWindow(Server server) {
    try (Fixture fixture =
        new Fixture(server, "CREATE TABLE small (n INT PRIMARY KEY)").withNumbers(360_000)) {
      fixture.database.execute(
          server == Server.MYSQL ? "ANALYZE TABLE numbers" : "ANALYZE numbers");
      JdbcTable table = fixture.open("numbers");
      assertThat(fixture.open("small").usefulSplits(columns("n"), 64)).isEqualTo(1);
      assertThat(table.usefulSplits(columns("n"), 2)).isEqualTo(2);
      assertThat(table.usefulSplits(columns("n"), 64)).isEqualTo(3);
      assertThat(read(table, columns(), 2).stream().map(List::size))
          .hasSize(2)
          .allMatch(size -> size > 150_000);

      Window window = new Window("n", new Mark(Mark.Kind.INTEGER, 359_001), null);
      table.observe("n", window, null);
      ScanRequest recent = within(window.toExpression(), "n");
      assertThat(table.usefulSplits(recent, 64)).isEqualTo(1);
      assertThat(read(table, recent, 2).stream().map(List::size))
          .hasSize(2)
          .allMatch(size -> size > 400 && size < 600);

      fixture.connect(fixture.database.url(), fixture.database.user(), 2, Duration.ofSeconds(9));
      assertThat(fixture.open("numbers").usefulSplits(columns("n"), 64)).isEqualTo(2);
    }
  }
}
