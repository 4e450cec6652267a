package io.icelift.lake.declared;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.IceliftException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableYamlTest {
  private static final TableYaml YAML = new TableYaml(Set.of("iceberg"), ZoneOffset.UTC);
  private static final String CUSTOMERS =
      """
      table_name: "ods.customers"          # the catalog may be left out
      schema:
        columns:
          - {name: id, type: long, doc: "客户 😀", nullable: false}
          - {name: signed_up, type: timestamp, nullable: false}
          - {name: verified, type: boolean, nullable: false, default: false}
      partition_spec:
        - {field: signed_up, transform: day}
      table_properties: {"format-version": "2"}
      """;

  @Test
  void readsTheUsualShape() {
    DeclaredTable table = read(CUSTOMERS).get(0);
    assertThat(table.name()).hasToString("iceberg.ods.customers");
    assertThat(table.schema().asStruct())
        .isEqualTo(
            Types.StructType.of(
                NestedField.required(1, "id", Types.LongType.get(), "客户 😀"),
                NestedField.required(2, "signed_up", Types.TimestampType.withZone()),
                NestedField.required("verified")
                    .withId(3)
                    .ofType(Types.BooleanType.get())
                    .withWriteDefault(Expressions.lit(false))
                    .build()));
    assertThat(table.spec())
        .isEqualTo(PartitionSpec.builderFor(table.schema()).day("signed_up").build());
    assertThat(table.properties()).isEqualTo(Map.of("format-version", "2"));
  }

  @Test
  void readsFilesAsEditorsSaveThem() {
    Types.StructType expected = read(CUSTOMERS).get(0).schema().asStruct();
    for (byte[] bytes :
        List.of(
            ("\uFEFF" + CUSTOMERS.replace("\n", "\r\n")).getBytes(UTF_8),
            ("\uFEFF" + CUSTOMERS).getBytes(StandardCharsets.UTF_16LE),
            ("---\n"
                    + CUSTOMERS
                        .replace("long", "BIGINT")
                        .replace("day", "DAYS")
                        .replace("false", "False")
                    + "---\n")
                .getBytes(UTF_8),
            CUSTOMERS.strip().indent(2).getBytes(UTF_8))) {
      DeclaredTable table = YAML.read(List.of(TableFile.decode("f", bytes))).get(0);
      assertThat(table.schema().asStruct()).isEqualTo(expected);
      assertThat(read(table.yaml()).get(0).schema().asStruct()).isEqualTo(expected);
    }
    assertThatThrownBy(() -> TableFile.decode("f", CUSTOMERS.getBytes(Charset.forName("GBK"))))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void eachDocumentKeepsItsOwnText() {
    List<DeclaredTable> tables =
        read(CUSTOMERS + "---\n\uFEFF" + CUSTOMERS.replace("customers", "others"));
    assertThat(tables)
        .extracting(DeclaredTable::yaml)
        .containsExactly(CUSTOMERS, CUSTOMERS.replace("customers", "others"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      integer                                 | int
      VARCHAR(20)                             | string
      decimal(10, 2)                          | decimal(10,2)
      numeric(5)                              | decimal(5,0)
      timestamptz                             | timestamp
      fixed[16]                               | fixed[16]
      array<bigint>                           | list<long>
      map<string,decimal(9,1)>                | map<string, decimal(9,1)>
      struct<a:int, b: list<timestamp_ntz>>   | struct<a: int, b: list<timestamp_ntz>>
      """)
  void readsTypesEvenWithoutQuotes(String typed, String meant) {
    NestedField column =
        read("table_name: a.b\nschema: {columns: [{name: c, type: "
                + typed
                + ", nullable: false}]}")
            .get(0)
            .schema()
            .columns()
            .get(0);
    assertThat(TypeText.of(column.type())).isEqualTo(meant);
    assertThat(column.isRequired()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      type: long            | type: lnog              | line 4: type: 'lnog' is not a type. Did you mean 'long'?
      type: long            | type: decimal           | line 4: type: write a decimal with a precision
      type: long            | type: list<int          | line 4: type: cannot read the type
      type: long            | type: struct            | line 4: fields: is missing
      doc:                  | dok:                    | line 4: dok: not a known key. Did you mean 'doc'?
      name: verified        | name: ID                | line 6: columns: ID is declared twice
      default: false        | default: maybe          | line 6: default: not a value that boolean holds
      timestamp, nullable   | timestamp, default: now(), nullable | line 5: default: not a value that timestamp holds
      type: long            | type: int, default: 3000000000 | line 4: default: not a value that int holds
      transform: day        | transform: dya          | line 8: transform: 'dya' is not a transform. Did you mean 'day'?
      transform: day        | transform: bucket       | line 8: transform: give a number
      field: signed_up      | field: id               | line 8: partition_spec: Invalid source type long for transform: day.
      field: signed_up      | field: signedup         | line 8: field: 'signedup' is not a column. Did you mean 'signed_up'?
      timestamp, nullable   | timestamp, deprecated: true, nullable | line 8: field: signed_up is deprecated
      type: long            | type: strcut, fields: [] | Did you mean 'struct'?
      partition_spec        | partitionspec           | line 7: partitionspec: not a known key. Did you mean 'partition_spec'?
      table_properties: {   | key: idd #              | line 9: key: 'idd' is not a column. Did you mean 'id'?
      "format-version": "2" | format-version: 9       | line 9: format-version: write one of 1, 2, 3.
      "format-version"      | format_version          | Did you mean 'format-version'?
      "format-version": "2" | read.split.target-size: 128MB | write a whole number
      "format-version": "2" | write.format.default: parqet  | write one of parquet, orc, avro.
      "format-version"      | icelift.state.a/b       | keeps this property itself
      ods.customers         | customers               | line 1: table_name: write namespace.table
      ods.customers         | icebreg.ods.customers   | Did you mean 'iceberg'?
      ods.customers         | ods.a/b                 | line 1: table_name: a part of the name
      partition_spec:       | schema:                 | line 7: schema: already given on line 2
      default: false}       | default: false          | not valid YAML
      """)
  void namesTheLineOfAMistake(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(CUSTOMERS.replace(right, wrong)))
        .isInstanceOf(IceliftException.class)
        .hasMessageContaining(message);
  }

  @Test
  void reportsEveryProblemOfABatch() {
    assertThatThrownBy(
            () ->
                YAML.read(
                    List.of(
                        new TableFile("a", CUSTOMERS.replace("long", "x").replace("boolean", "y")),
                        new TableFile("b", CUSTOMERS),
                        new TableFile("c", "# nothing"))))
        .hasMessageMatching(
            "(?s)a, line 4.*\na, line 6.*\nb, line 1.*declared twice.*\nc declares no table.*");
  }

  @Test
  void refusesASwapOfNames() {
    assertThatThrownBy(
            () ->
                read(
                    "table_name: a.b\nschema: {columns: [{name: x, type: int, renamed_from: y}, {name: y, type: int, renamed_from: x}]}"))
        .hasMessageContaining("Apply one rename");
  }

  @Test
  void refusesAnEntryThatWouldDeprecateItsSuccessorAfterAPurge() {
    assertThatThrownBy(
            () ->
                read(
                    "table_name: a.b\nschema: {columns: [{name: old, type: int, renamed_from: x, deprecated: true}, {name: x, type: int}]}"))
        .hasMessageContaining("Apply the rename first");
  }

  @Test
  void takesAliasesButNoBombOrEndlessNesting() {
    String start =
        "table_name: a.b\nschema:\n  columns:\n    - &c0 {name: c0, type: int, nullable: false}\n";
    assertThat(
            read(start + "    - {<<: *c0, name: other}")
                .get(0)
                .schema()
                .findField("other")
                .isRequired())
        .isTrue();

    String bomb =
        IntStream.range(1, 12)
            .mapToObj(
                i ->
                    "    - &c%d {name: c%d, type: struct, fields: [%s]}\n"
                        .formatted(
                            i,
                            i,
                            IntStream.range(0, 9)
                                .mapToObj(j -> "{<<: *c" + (i - 1) + ", name: f" + j + "}")
                                .collect(joining(", "))))
            .collect(joining());
    assertThatThrownBy(() -> read(start + bomb))
        .hasMessageContaining("aliases unfold into too much");
    assertThatThrownBy(() -> read(start + "    - &s {name: s, type: struct, fields: [*s]}"))
        .hasMessageContaining("alias of itself");
    assertThatThrownBy(() -> read(start + "    - &s {<<: *s, name: s}"))
        .isInstanceOf(IceliftException.class);
    assertThatThrownBy(() -> read("[".repeat(100_000)))
        .hasMessageContaining("50 levels of nesting");
    assertThatThrownBy(
            () -> read(start + "    - {name: l, type: '" + "list<".repeat(10_000) + "'}"))
        .hasMessageContaining("nested more than");
    assertThatThrownBy(() -> read("table_name: !!java.net.URL [x]"))
        .isInstanceOf(IceliftException.class);
  }

  private static List<DeclaredTable> read(String text) {
    return YAML.read(List.of(new TableFile("f", text)));
  }
}
