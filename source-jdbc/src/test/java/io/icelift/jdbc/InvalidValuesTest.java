package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.BUSINESS_ZONE;
import static io.icelift.jdbc.Fixture.SET_NULL;
import static io.icelift.jdbc.Fixture.asText;
import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.cursor;
import static io.icelift.jdbc.Fixture.failure;
import static io.icelift.jdbc.Fixture.read;
import static io.icelift.jdbc.Fixture.within;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.Observation;
import io.icelift.engine.RowCursor;
import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Window;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InvalidValuesTest {
  private static Fixture holding(Server server, String type, String... values) {
    String rows =
        IntStream.range(0, values.length)
            .mapToObj(i -> "(" + (i + 1) + ", '" + values[i] + "')")
            .collect(joining(", "));
    return new Fixture(
        server,
        server == Server.MYSQL ? "SET sql_mode = 'ALLOW_INVALID_DATES'" : "SELECT 1",
        "CREATE TABLE t (id INT PRIMARY KEY, c " + type + " NOT NULL)",
        "INSERT INTO t VALUES " + rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "MYSQL; DATE; 0000-00-00",
        "MYSQL; DATE; 2024-00-10",
        "MYSQL; DATE; 2024-05-00",
        "MYSQL; DATE; 2023-02-29",
        "MYSQL; DATETIME; 0000-00-00 00:00:00",
        "MYSQL; TIMESTAMP; 0000-00-00 00:00:00",
        "POSTGRESQL; date; infinity",
        "POSTGRESQL; timestamptz; -infinity",
        "POSTGRESQL; timestamp; 294276-01-01 00:00:00",
        "POSTGRESQL; numeric(9,1); NaN",
        "POSTGRESQL; int[][]; {{1,2},{3,4}}",
        "POSTGRESQL; int[]; [0:1]={1,2}"
      })
  void failsByNameOrBecomesACountedNullOrStaysText(Server server, String type, String value) {
    try (Fixture fixture = holding(server, type, value)) {
      assertThat(failure(Fault.DATA, () -> read(fixture.open("t"), columns("c"))))
          .hasMessageContainingAll(
              "Column c of",
              ".t in datasource shop",
              "'" + value + "'",
              "id = 1",
              "invalid_values: set_null");
      assertThat(read(fixture.open("t", asText("c")), columns("c"))).containsExactly(value);

      JdbcTable lenient = fixture.open("t", SET_NULL);
      assertThat(lenient.description().schema().findField("c").isOptional()).isTrue();
      ScanRequest nulls =
          new ScanRequest(
              List.of("c"), Expressions.alwaysTrue(), Expressions.isNull("c"), null, false);
      try (RowCursor cursor = cursor(lenient, nulls)) {
        assertThat(cursor.next()).isTrue();
        assertThat(cursor.row().get(0, Object.class)).isNull();
        assertThat(cursor.invalidValues()).isEqualTo(1);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MYSQL, DATE, 0000-00-00, 2025-00-10",
    "MYSQL, DATETIME, 0000-00-00, 2025-02-31",
    "MYSQL, TIMESTAMP, 0000-00-00, 0000-00-00",
    "POSTGRESQL, date, -infinity, infinity",
    "POSTGRESQL, timestamptz, -infinity, infinity"
  })
  void isNeverAWatermarkAndIsInEveryWindow(Server server, String type, String low, String high) {
    try (Fixture fixture = holding(server, type, low, "2020-01-01", "2024-05-02", high)) {
      fixture.database.execute("CREATE INDEX by_c ON t (c)");
      JdbcTable table = fixture.open("t", SET_NULL);
      Mark.Kind kind = Mark.Kind.of(table.description().schema().findType("c")).orElseThrow();
      Mark from = Mark.parse(kind, "2024-01-01", BUSINESS_ZONE);
      Window window = new Window("c", from, null);

      Observation observed = table.observe("c", window, null);
      assertThat(observed.largestOfAll())
          .isEqualTo(observed.largest())
          .asString()
          .startsWith("2024-05-0");
      assertThat(read(table, within(window.toExpression(), "id")))
          .containsExactlyInAnyOrder("1", "3", "4");
      assertThat(read(table, within(new Window("c", null, from).toExpression(), "id")))
          .containsExactly("2");

      fixture.database.execute("DELETE FROM t WHERE id = 4");
      assertThat(
              failure(
                  Fault.DATA, () -> read(fixture.open("t"), within(window.toExpression(), "c"))))
          .hasMessageContaining("id = 1");
    }
  }

  @Test
  void neverBecomesNullInThePrimaryKey() {
    try (Fixture fixture =
        new Fixture(
            Server.POSTGRESQL,
            "CREATE TABLE t (id int, d date, PRIMARY KEY (id, d))",
            "INSERT INTO t VALUES (1, 'infinity'), (1, '-infinity')")) {
      assertThat(failure(Fault.DATA, () -> read(fixture.open("t", SET_NULL), columns("id", "d"))))
          .hasMessageContainingAll("column_types: {d: string}", "does not apply to a primary key");
    }
  }
}
