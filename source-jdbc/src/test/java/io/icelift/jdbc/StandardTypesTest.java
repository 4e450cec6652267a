package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.BUSINESS_ZONE;
import static io.icelift.jdbc.Fixture.asText;
import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.read;
import static io.icelift.jdbc.Fixture.within;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.Datasource;
import io.icelift.engine.Observation;
import io.icelift.engine.SourceDescription;
import io.icelift.testkit.Server;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Window;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** H2, and through it the mapping for any other driver. */
class StandardTypesTest {
  /** H2 under a URL that no dialect knows, and that only the datasource's driver option finds. */
  public static final class OtherDriver extends org.h2.Driver {
    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
      return super.connect(url.replace("jdbc:other:", "jdbc:h2:"), properties);
    }
  }

  private static TypeTable standardTypes() {
    return new TypeTable()
        .add("BOOLEAN", "boolean", "TRUE", "true", "FALSE", "false")
        .add("TINYINT", "int", "-128", "-128")
        .add("BIGINT", "long", "9223372036854775807", "9223372036854775807")
        .add("REAL", "float", "1.2345678", "1.2345678")
        .add("DOUBLE PRECISION", "double", "0.30000000000000004", "0.30000000000000004")
        .add("DECIMAL(10,2)", "decimal(10, 2)", "1.5", "1.50")
        .add("NUMERIC(50,2)", "string", "1e40", "1" + "0".repeat(40) + ".00")
        .add("DATE", "date", "'1582-10-10'", "1582-10-10")
        .add("TIMESTAMP", "timestamp", "'2024-03-31 02:30:00.000001'", "2024-03-31T02:30:00.000001")
        .add(
            "TIMESTAMP(9)",
            "string",
            "'2024-03-31 02:30:00.000000001'",
            "2024-03-31 02:30:00.000000001")
        .add(
            "TIMESTAMP WITH TIME ZONE",
            "timestamptz",
            "'2024-05-01 09:00:00+08'",
            "2024-05-01T01:00Z")
        .add("TIME", "string", "'01:02:03'", "01:02:03")
        .add("CHAR(8)", "string", "'a'", "a")
        .add("CLOB", "string", "'客户😀 '", "客户😀 ")
        .add("BLOB", "binary", "X'00ff'", "00ff");
  }

  @Test
  void everyH2TypeArrives() {
    String uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
    TypeTable types =
        standardTypes()
            .add("UUID", "string", "'" + uuid + "'", uuid)
            .add("JSON", "string", "JSON '{\"a\":1}'", "{\"a\":1}")
            .add("ENUM('s','large')", "string", "'s'", "s")
            .add("DECFLOAT(10)", "string", "1.25", "1.25")
            .add("INTERVAL DAY", "string", "INTERVAL '3' DAY", "INTERVAL '3' DAY")
            .add(
                "GEOMETRY", "binary", "'POINT(1 2)'", "00000000013ff00000000000004000000000000000");
    try (Fixture fixture = new Fixture(Server.H2)) {
      types.create(fixture.database, "SELECT 1");
      TypeTable.inZone("Europe/Berlin", () -> types.verify(fixture));
    }
  }

  @Test
  void anUnknownDatabaseIsReadByStandardTypes() {
    try (Fixture fixture =
        new Fixture(
            Server.H2,
            "CREATE TABLE a_b (id INT PRIMARY KEY, t TIMESTAMP)",
            "CREATE TABLE axb (other INT)",
            "INSERT INTO a_b VALUES (1, '2024-01-01'), (2, '2024-01-03'), (3, '2099-01-01')")) {
      TypeTable types = standardTypes();
      types.create(fixture.database, "SELECT 1");
      String url = fixture.database.url().replace("jdbc:h2:", "jdbc:other:");
      fixture.connect(
          new Datasource(
              "shop",
              url,
              "sa",
              "",
              4,
              OtherDriver.class.getName(),
              Map.of(),
              Duration.ofSeconds(9),
              0),
          BUSINESS_ZONE);
      types.verify(fixture);

      JdbcTable table = fixture.open("A_B");
      Window window =
          new Window("t", Mark.parse(Mark.Kind.LOCAL_TIME, "2024-01-02", BUSINESS_ZONE), null);
      Observation.Database observed = (Observation.Database) table.observe("t", window, null);
      assertThat(table.description().schema().columns()).hasSize(2);
      assertThat(observed.largest()).hasToString("2024-01-03 00:00:00");
      assertThat(observed.oldestTransaction()).isNull();
      assertThat(read(table, within(window.toExpression(), "id"), 4))
          .containsExactly(List.of("2", "3"));
    }
  }

  @Test
  void aTypeWithoutAMappingIsRefusedUnlessReadAsText() {
    try (Fixture fixture =
        new Fixture(
            Server.H2,
            "CREATE TABLE t (id INT, tags UUID ARRAY, sizes INT ARRAY)",
            "INSERT INTO t VALUES (1, NULL, ARRAY[1, 2])")) {
      SourceDescription description = fixture.open("t").description();
      assertThat(description.unreadable()).containsOnlyKeys("tags", "sizes");
      assertThat(description.unreadable().get("sizes"))
          .contains("column_types: {sizes: string}", "exclude_columns");
      assertThat(read(fixture.open("t", asText("sizes")), columns("sizes")))
          .containsExactly("[1, 2]");
    }
  }
}
