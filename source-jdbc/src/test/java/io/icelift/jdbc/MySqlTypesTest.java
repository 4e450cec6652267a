package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.SET_NULL;
import static io.icelift.jdbc.Fixture.asText;
import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.cursor;
import static io.icelift.jdbc.Fixture.datasource;
import static io.icelift.jdbc.Fixture.failure;
import static io.icelift.jdbc.Fixture.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.RowCursor;
import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlTypesTest {
  private static final String POINT_1_2 = "0101000000000000000000f03f0000000000000040";
  private static final String WIDE =
      "12345678901234567890123456789012345.123456789012345678901234567890";

  private static final TypeTable TYPES =
      new TypeTable()
          .add("TINYINT(1)", "int", "0", "0", "1", "1", "3", "3", "-5", "-5")
          .add("TINYINT UNSIGNED", "int", "200", "200")
          .add("SMALLINT UNSIGNED", "int", "65535", "65535")
          .add("MEDIUMINT", "int", "-8388608", "-8388608")
          .add("INT", "int", "-2147483648", "-2147483648")
          .add("INT(8) ZEROFILL", "long", "42", "42", "4000000000", "4000000000")
          .add(
              "BIGINT",
              "long",
              "-9223372036854775808",
              "-9223372036854775808",
              "9223372036854775807",
              "9223372036854775807")
          .add(
              "BIGINT UNSIGNED",
              "decimal(20, 0)",
              "18446744073709551615",
              "18446744073709551615",
              "0",
              "0")
          .add("BIT(1)", "boolean", "1", "true", "0", "false")
          .add("BIT(8)", "int", "5", "5", "49", "49")
          .add("BIT(32)", "long", "4294967295", "4294967295")
          .add("BIT(64)", "decimal(20, 0)", "18446744073709551615", "18446744073709551615")
          .add("YEAR", "int", "0", "0", "1901", "1901", "2155", "2155")
          .add("DECIMAL(5,5)", "decimal(5, 5)", "-0.00001", "-0.00001", "0.99999", "0.99999")
          .add("DECIMAL(8,2) ZEROFILL", "decimal(8, 2)", "1.5", "1.50")
          .add(
              "DECIMAL(38,1)",
              "decimal(38, 1)",
              "-" + "9".repeat(37) + ".9",
              "-" + "9".repeat(37) + ".9")
          .add("DECIMAL(65,30)", "string", WIDE, WIDE)
          .add(
              "FLOAT",
              "float",
              "1.234567",
              "1.234567",
              "16777216",
              "1.6777216E7",
              "1e-45",
              "1.4E-45",
              "3.4e38",
              "3.4E38")
          .add("FLOAT(7,2)", "float", "12345.67", "12345.67")
          .add(
              "DOUBLE",
              "double",
              "0.30000000000000004e0",
              "0.30000000000000004",
              "1.7976931348623157e308",
              "1.7976931348623157E308",
              "5e-324",
              "4.9E-324")
          .add(
              "DATE",
              "date",
              "'1000-03-01'",
              "1000-03-01",
              "'1582-10-10'",
              "1582-10-10",
              "'9999-12-31'",
              "9999-12-31",
              "'0000-01-01'",
              "0000-01-01")
          .add(
              "DATETIME",
              "timestamp",
              "'2024-05-01 09:00'",
              "2024-05-01T09:00",
              "'2024-03-31 02:30'",
              "2024-03-31T02:30")
          .add(
              "DATETIME(6)",
              "timestamp",
              "'1969-12-31 23:59:59.000001'",
              "1969-12-31T23:59:59.000001")
          .add(
              "TIMESTAMP(3) NULL",
              "timestamptz",
              "'2024-05-01 09:00'",
              "2024-05-01T01:00Z",
              "'2024-10-27 08:30:00.12'",
              "2024-10-27T00:30:00.120Z",
              "'2024-10-27 09:30'",
              "2024-10-27T01:30Z",
              "'1970-01-01 08:00:01'",
              "1970-01-01T00:00:01Z")
          .add("TIME", "string", "'30:15:00'", "30:15:00", "'-02:00:00'", "-02:00:00")
          .add("TIME(6)", "string", "'-838:59:58.000001'", "-838:59:58.000001")
          .add("CHAR(8)", "string", "'a'", "a", "''", "")
          .add(
              "VARCHAR(20) CHARACTER SET utf8mb4",
              "string",
              "'a '",
              "a ",
              "'客户😀'",
              "客户😀",
              "'a\\0b'",
              "a\0b")
          .add("TINYTEXT", "string", "'é'", "é")
          .add("LONGTEXT", "string", "'é'", "é")
          .add("ENUM('s','large','unsigned')", "string", "'s'", "s")
          .add("SET('a','b','c')", "string", "'c,a'", "a,c", "''", "")
          .add("JSON", "string", "'{\"a\":\"😀\"}'", "{\"a\": \"😀\"}", "'null'", "null")
          .add("BINARY(3)", "binary", "X'ff'", "ff0000")
          .add("VARBINARY(3)", "binary", "X'00ff'", "00ff", "''", "")
          .add("LONGBLOB", "binary", "X'c328'", "c328")
          .add("GEOMETRY", "binary", "POINT(1, 2)", POINT_1_2)
          .add(
              "POINT SRID 4326",
              "binary",
              "ST_GeomFromText('POINT(1 2)', 4326, 'axis-order=long-lat')",
              POINT_1_2)
          .add(
              "GEOMETRYCOLLECTION",
              "binary",
              "GEOMETRYCOLLECTION(POINT(1, 2))",
              "010700000001000000" + POINT_1_2);

  @ParameterizedTest
  @CsvSource({
    "mysql, UTC, UTC, ''",
    "mysql, Europe/Berlin, Europe/Berlin, ?tinyInt1isBit=true&yearIsDateType=true&zeroDateTimeBehavior=ROUND&connectionTimeZone=Asia/Tokyo&forceConnectionTimeZoneToSession=true",
    "mysql, Pacific/Apia, America/St_Johns, ?useCursorFetch=true&defaultFetchSize=2&useServerPrepStmts=true&maxRows=1&padCharsWithSpace=true&blobsAreStrings=true&transformedBitIsBoolean=true",
    "mysql, Asia/Tokyo, -08:00, '?characterEncoding=latin1&characterSetResults=latin1&connectionCollation=latin1_bin&sessionVariables=sql_mode=''ANSI,PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES'',sql_select_limit=1'",
    "mariadb, Europe/Berlin, Asia/Kolkata, ''"
  })
  void everyTypeArrivesWhateverTheZonesAndFlags(
      String driver, String jvmZone, String businessZone, String flags) {
    try (Fixture fixture = new Fixture(Server.MYSQL)) {
      TYPES.create(fixture.database, "SET time_zone = '+08:00'");
      String url = fixture.database.url().replace("jdbc:mysql", "jdbc:" + driver) + flags;
      fixture.connect(
          datasource(url, fixture.database.user(), "", 2, Duration.ofSeconds(30)),
          ZoneId.of(businessZone));
      TypeTable.inZone(jvmZone, () -> TYPES.verify(fixture));
    }
  }

  @Test
  void everyCharacterSetArrivesAsUnicode() {
    try (Fixture fixture = new Fixture(Server.MYSQL)) {
      TypeTable types = new TypeTable();
      for (String charset :
          fixture.database.query(
              "SELECT character_set_name FROM information_schema.character_sets WHERE character_set_name <> 'binary'")) {
        // What the set lacks is stored as a real question mark.
        String literal = "CONVERT('a?éЖשΩก客あ한ა😀' USING " + charset + ")";
        String stored =
            fixture.database.query("SELECT CONVERT(" + literal + " USING utf8mb4)").get(0);
        types.add("VARCHAR(20) CHARACTER SET " + charset, "string", literal, stored);
      }
      types.create(fixture.database, "SET sql_mode = ''");
      types.verify(fixture);
    }
  }

  @ParameterizedTest
  @CsvSource({"cp1250, 81", "gbk, A140", "ucs2, D800"})
  void aCharacterThatUnicodeLacksIsRefused(String charset, String hex) {
    try (Fixture fixture =
        new Fixture(
            Server.MYSQL,
            "CREATE TABLE t (id INT PRIMARY KEY, c VARCHAR(5) CHARACTER SET " + charset + ")",
            "INSERT INTO t VALUES (7, X'" + hex + "')")) {
      assertThat(failure(Fault.DATA, () -> read(fixture.open("t"), columns("c"))))
          .hasMessageContainingAll("Column c of", "no Unicode text", "id = 7");
      assertThat(read(fixture.open("t", SET_NULL), columns("c"))).containsExactly("NULL");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "FLOAT; 1.234567; 1.234567",
        "BIT(8); 49; 49",
        "BLOB; 'é'; é",
        "POINT; ST_SRID(POINT(1, 2), 4326); POINT(1 2)",
        "TIMESTAMP; '2024-05-01 01:00:00+00:00'; 2024-05-01 06:30:00"
      })
  void aColumnCanBeReadAsText(String type, String literal, String text) {
    try (Fixture fixture =
        new Fixture(
            Server.MYSQL,
            "CREATE TABLE t (c " + type + ")",
            "INSERT INTO t VALUES (" + literal + ")")) {
      assertThat(read(fixture.open("t", asText("C")), columns("c"))).containsExactly(text);
    }
  }

  @Test
  void aHugeValueArrives() {
    try (Fixture fixture =
            new Fixture(
                Server.MYSQL,
                "CREATE TABLE t (c LONGBLOB)",
                "INSERT INTO t VALUES (REPEAT('x', 50000000))");
        RowCursor cursor = cursor(fixture.open("t"), columns("c"))) {
      assertThat(cursor.next()).isTrue();
      assertThat(cursor.row().get(0, ByteBuffer.class).remaining()).isEqualTo(50_000_000);
    }
  }
}
