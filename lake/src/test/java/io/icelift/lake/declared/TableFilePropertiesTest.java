package io.icelift.lake.declared;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.IceliftException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.iceberg.types.Type;

class TableFilePropertiesTest {
  private static final String TABLE =
      """
      table_name: ods.t
      schema:
        columns:
          - name: a
            type: '%s'
            %s
      %s
      """;

  /** A type as a file spells it, and as Iceberg prints it without field ids. */
  record Spelt(String text, String printed) {}

  @Property(seed = "1")
  void aNestedTypeIsTheOneThatWasSpelt(@ForAll("types") Spelt type) {
    Type read = read(type.text(), "", "").schema().findType("a");
    assertThat(read.toString().replaceAll("\\d+: |optional ", "")).isEqualTo(type.printed());
  }

  @Property(seed = "2")
  void anyTypeDefaultAndLayoutIsReadOrRefusedByLine(
      @ForAll("anyTypes") String type,
      @ForAll("pieces") String text,
      @ForAll("places") String place) {
    String entry = place.formatted(text);
    try {
      read(
          type, entry.startsWith("default") ? entry : "", entry.startsWith("default") ? "" : entry);
    } catch (IceliftException refusal) {
      assertThat(refusal).hasMessageStartingWith("f, line ");
    }
  }

  @Provide
  Arbitrary<Spelt> types() {
    Arbitrary<Spelt> plain =
        Arbitraries.of(
            new Spelt("BIGINT", "long"),
            new Spelt("string", "string"),
            new Spelt("decimal( 10,2 )", "decimal(10, 2)"));
    return Arbitraries.recursive(
        () -> plain,
        inner ->
            Combinators.combine(
                    inner,
                    Arbitraries.of(
                        new Spelt("array<%s>", "list<%s>"),
                        new Spelt("map<int, %s >", "map<int, %s>"),
                        new Spelt("struct<`x,>`:%s,y: date>", "struct<x,>: %s, y: date>")))
                .as(
                    (type, around) ->
                        new Spelt(
                            around.text().formatted(type.text()),
                            around.printed().formatted(type.printed()))),
        0,
        5);
  }

  @Provide
  Arbitrary<String> anyTypes() {
    return Arbitraries.oneOf(
        pieces(),
        Arbitraries.of(
            "int",
            "double",
            "decimal(5,2)",
            "date",
            "time",
            "timestamp",
            "timestamptz",
            "string",
            "uuid",
            "binary",
            "fixed[2]",
            "boolean",
            "list<int>",
            "struct<b:int>"));
  }

  @Provide
  Arbitrary<String> pieces() {
    return Arbitraries.of(
            "list<",
            "map<",
            "struct<",
            ">",
            "decimal(",
            "fixed[",
            "bucket[",
            "truncate(",
            "day",
            "]",
            ")",
            ",",
            ":",
            "`",
            " ",
            "a",
            ".",
            "int",
            "-",
            "+",
            "0",
            "1",
            "e",
            "99999999999",
            "2024-02-29",
            "999999999-01-01",
            "T23:59:59",
            "Z")
        .list()
        .ofMaxSize(5)
        .map(pieces -> String.join("", pieces));
  }

  @Provide
  Arbitrary<String> places() {
    return Arbitraries.of(
        "default: '%s'",
        "key: '%s'",
        "partition_spec: [{field: a, transform: '%s'}]",
        "partition_spec: ['%s']",
        "sort_order: [{field: a, transform: '%s'}]",
        "table_properties: {write.target-file-size-bytes: '%s'}");
  }

  private static DeclaredTable read(String type, String ofColumn, String ofTable) {
    return new TableYaml(Set.of("iceberg"), ZoneOffset.UTC)
        .read(List.of(new TableFile("f", TABLE.formatted(type, ofColumn, ofTable))))
        .get(0);
  }
}
