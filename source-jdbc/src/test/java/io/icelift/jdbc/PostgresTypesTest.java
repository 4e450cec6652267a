package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.datasource;

import io.icelift.sql.SqlSyntax;
import io.icelift.testkit.Server;
import java.time.Duration;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresTypesTest {
  private static final String UUID_TEXT = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";

  private static final String USER_TYPES =
      """
      CREATE TYPE mood AS ENUM ('sad', 'so so'); CREATE TYPE pair AS (a int, b text);
      CREATE TYPE public.int8 AS ENUM ('one'); CREATE DOMAIN price AS numeric(6,2);
      CREATE DOMAIN net_price AS price; CREATE DOMAIN counts AS int[]
      """;

  private static final TypeTable TYPES =
      new TypeTable()
          .add("boolean", "boolean", "true", "true", "false", "false")
          .add("smallint", "int", "-32768", "-32768")
          .add("int", "int", "2147483647", "2147483647")
          .add("bigint", "long", "-9223372036854775808", "-9223372036854775808")
          .add("oid", "long", "4294967295", "4294967295")
          .add(
              "real",
              "float",
              "1.2345678",
              "1.2345678",
              "'NaN'",
              "NaN",
              "'-Infinity'",
              "-Infinity",
              "'-0'",
              "-0.0")
          .add(
              "float8",
              "double",
              "0.30000000000000004",
              "0.30000000000000004",
              "'Infinity'",
              "Infinity")
          .add("numeric(38,10)", "decimal(38, 10)", "1e27", "1" + "0".repeat(27) + ".0000000000")
          .add("numeric(3,-2)", "decimal(5, 0)", "12300", "12300")
          .add("numeric(2,5)", "decimal(5, 5)", "0.00012", "0.00012")
          .add("numeric(50,2)", "string", "1e40", "1" + "0".repeat(40) + ".00")
          .add(
              "numeric",
              "string",
              "1e-25",
              "0." + "0".repeat(24) + "1",
              "1e30",
              "1" + "0".repeat(30),
              "'NaN'",
              "NaN")
          .add("money", "decimal(22, 3)", "'-92233720368547758.08'", "-92233720368547758.080")
          .add(
              "date",
              "date",
              "'1000-03-01'",
              "1000-03-01",
              "'1582-10-10'",
              "1582-10-10",
              "'0001-02-29 BC'",
              "0000-02-29",
              "'5874897-12-31'",
              "+5874897-12-31")
          .add(
              "timestamp",
              "timestamp",
              "'2024-03-31 02:30'",
              "2024-03-31T02:30",
              "'0044-03-15 12:00:00.5 BC'",
              "-0043-03-15T12:00:00.500")
          .add(
              "timestamptz",
              "timestamptz",
              "'2024-05-01 09:00+08'",
              "2024-05-01T01:00Z",
              "'1800-01-01 00:00:00.000001Z'",
              "1800-01-01T00:00:00.000001Z",
              "'0044-03-15 12:00Z BC'",
              "-0043-03-15T12:00Z",
              "'2024-10-27 01:30Z'",
              "2024-10-27T01:30Z")
          .add("char(8)", "string", "'a'", "a")
          .add("text", "string", "'客户😀 '", "客户😀 ", "''", "")
          .add("bytea", "binary", "'\\x00ff'", "00ff", "''", "")
          .add("interval", "string", "'P1Y2M-3DT4H'", "1 year 2 mons -3 days +04:00:00")
          .add("net_price", "decimal(6, 2)", "1.5", "1.50")
          .add("counts", "list<int>", "'{1}'", "[1]")
          .add("counts[]", "string", "'{\"{1,2}\"}'", "{\"{1,2}\"}")
          .add("price[]", "list<decimal(6, 2)>", "'{1}'", "[1.00]")
          .add("int[][]", "list<int>", "'{1,NULL,-3}'", "[1, NULL, -3]", "'{}'", "[]")
          .add(
              "text[]",
              "list<string>",
              "ARRAY['a,b', '', 'null', NULL, '\"\\', '{é}']",
              "[a,b, , null, NULL, \"\\, {é}]")
          .add("char(3)[]", "list<string>", "'{a}'", "[a]")
          .add("bool[]", "list<boolean>", "'{t,f}'", "[true, false]")
          .add("bytea[]", "list<binary>", "ARRAY['\\x00ff'::bytea]", "[00ff]")
          .add(
              "timestamptz[]",
              "list<timestamptz>",
              "'{\"2024-05-01 09:00+08\"}'",
              "[2024-05-01T01:00Z]")
          .add("mood[]", "list<string>", "'{sad,so so}'", "[sad, so so]")
          .add(
              "box[]", "list<string>", "'{(1,1),(0,0);(2,2),(0,0)}'", "[(1,1),(0,0), (2,2),(0,0)]");

  static {
    String asText =
        """
        varchar(5) é|name n|"char" c|uuid %s|json {"a" :1}|jsonb {"a": 1}|jsonpath $."a"|xml <a/>|mood so so\
        |public.int8 one|pair (1,)|time 24:00:00|timetz 01:02:03+05:30|bit(3) 101|varbit 01|inet 10.0.0.1\
        |cidr 10.0.0.0/8|macaddr 08:00:2b:01:02:03|macaddr8 08:00:2b:01:02:03:04:05|point (1,2)|line {1,2,3}\
        |lseg [(0,0),(1,1)]|box (1,1),(0,0)|path [(0,0),(1,1)]|polygon ((0,0),(1,1),(1,0))|circle <(0,0),1>\
        |int4range [1,3)|daterange [2024-01-01,)|int4multirange {[1,3)}|tsvector 'a'|tsquery 'a'|pg_lsn 0/1\
        |xid8 5|tid (0,1)|int2vector 1 2|regclass pg_class|pg_snapshot 10:20:"""
            .formatted(UUID_TEXT);
    for (String each : asText.split("\\|")) {
      String[] typeAndText = each.split(" ", 2);
      TYPES.add(
          typeAndText[0], "string", SqlSyntax.STANDARD.quoteText(typeAndText[1]), typeAndText[1]);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "UTC, UTC, ''",
    "Europe/Berlin, Europe/Berlin, ?prepareThreshold=-1&binaryTransfer=true&preferQueryMode=simple",
    "Pacific/Apia, America/St_Johns, ?options=-c%20IntervalStyle=sql_standard%20-c%20bytea_output=escape%20-c%20extra_float_digits=-3%20-c%20standard_conforming_strings=off"
  })
  void everyTypeArrivesWhateverTheZonesAndFlags(String jvmZone, String businessZone, String flags) {
    try (Fixture fixture = new Fixture(Server.POSTGRESQL)) {
      TYPES.create(fixture.database, USER_TYPES);
      fixture.connect(
          datasource(
              fixture.database.url() + flags,
              fixture.database.user(),
              "",
              2,
              Duration.ofSeconds(30)),
          ZoneId.of(businessZone));
      TypeTable.inZone(jvmZone, () -> TYPES.verify(fixture));
    }
  }
}
