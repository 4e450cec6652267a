package io.icelift.lake.schema;

import static io.icelift.lake.schema.Change.Kind.ADD_COLUMN;
import static io.icelift.lake.schema.Change.Kind.CHANGE_TYPE;
import static io.icelift.lake.schema.Change.Kind.CREATE_TABLE;
import static io.icelift.lake.schema.Change.Kind.DEPRECATE_COLUMN;
import static io.icelift.lake.schema.Change.Kind.MAKE_NULLABLE;
import static io.icelift.lake.schema.Change.Kind.MAKE_REQUIRED;
import static io.icelift.lake.schema.Change.Kind.REMOVE_PROPERTY;
import static io.icelift.lake.schema.Change.Kind.RENAME_COLUMN;
import static io.icelift.lake.schema.Change.Kind.REORDER_COLUMNS;
import static io.icelift.lake.schema.Change.Kind.RESTORE_COLUMN;
import static io.icelift.lake.schema.Change.Kind.SET_DOC;
import static io.icelift.lake.schema.Change.Kind.SET_KEY;
import static io.icelift.lake.schema.Change.Kind.SET_PARTITION_SPEC;
import static io.icelift.lake.schema.Change.Kind.SET_PROPERTY;
import static io.icelift.lake.schema.Change.Kind.SET_SORT_ORDER;
import static io.icelift.lake.schema.OneTable.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.IceliftException;
import io.icelift.evolution.Managed;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.DefaultText;
import io.icelift.load.Columns;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TablePlanTest {
  private static final String ID = "{name: id, type: long, nullable: false}";
  private static final String V3 = "table_properties: {format-version: 3}";

  private OneTable lake;

  @BeforeEach
  void open(@TempDir Path directory) {
    lake = new OneTable(directory);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void planningANewTableWritesNothing() {
    assertThat(lake.plan(ID).changes()).extracting(Change::kind).containsExactly(CREATE_TABLE);
    assertThat(((SupportsNamespaces) lake.catalog()).listNamespaces()).isEmpty();
  }

  @Test
  void createsEveryTypeWithLayoutAndDefaults() {
    String types =
        Stream.of(
                "boolean",
                "int",
                "float",
                "double",
                "decimal(38,10)",
                "date",
                "time",
                "timestamp",
                "timestamp_ntz",
                "timestamp_ns",
                "timestamp_ntz_ns",
                "string",
                "uuid",
                "fixed[4]",
                "binary",
                "variant",
                "unknown",
                "geometry",
                "geography",
                "list<struct<a: int not null>>",
                "map<string, list<long>>")
            .map(
                type ->
                    "{name: c" + Integer.toHexString(type.hashCode()) + ", type: \"" + type + "\"}")
            .collect(joining(", "));
    lake.apply(
        ID
            + ", {name: at, type: timestamp, default: 2024-05-01 09:00:00, doc: \"a \\\"b\\\": \\n\\x7F客户\"}, {name: a.b, type: time, default: '12:00:01'},"
            + "{name: ns, type: timestamp_ns, default: '2024-05-01T09:00:00.000000001+00:00'}, "
            + types,
        V3,
        "key: id",
        "partition_spec: [{field: at, transform: day}, {field: id, transform: bucket[16]}]",
        "sort_order: [{field: at, direction: desc}]");

    Table table = lake.table();
    assertThat(table.schema().columns()).hasSize(25);
    assertThat(table.schema().identifierFieldNames()).containsExactly("id");
    assertThat(DefaultText.of(table.schema().findField("at")))
        .isEqualTo("2024-05-01T01:00:00+00:00");
    assertThat(DefaultText.of(table.schema().findField("ns")))
        .isEqualTo("2024-05-01T09:00:00.000000001+00:00");
    assertThat(table.spec().fields())
        .extracting(field -> field.transform().toString())
        .containsExactly("day", "bucket[16]");
    assertThat(table.sortOrder().fields())
        .extracting(SortField::direction)
        .containsExactly(SortDirection.DESC);
  }

  @Test
  void makesManyChangesInOneCommitAndKeepsTheRows() {
    lake.apply(
        ID
            + ", {name: n, type: int, nullable: false}, {name: old, type: string}, {name: gone, type: string, nullable: false}",
        "partition_spec: [{field: n}]",
        "table_properties: {owner: a, team: b}");
    lake.append(row(1L, 7, "x", "g"));
    int versions =
        ((HasTableOperations) lake.table()).operations().current().previousFiles().size();

    assertThat(
            lake.apply(
                "{name: new, type: string, renamed_from: old, doc: d}, {name: old, type: date}, "
                    + ID
                    + ", {name: n, type: long}, {name: gone, type: string, deprecated: true}",
                "key: [id]",
                "partition_spec: [{field: new, transform: 'truncate[4]'}, {field: old, transform: month}]",
                "sort_order: [{field: old}]",
                "table_properties: {owner: c}"))
        .containsExactly(
            RENAME_COLUMN,
            SET_DOC,
            ADD_COLUMN,
            CHANGE_TYPE,
            MAKE_NULLABLE,
            DEPRECATE_COLUMN,
            REORDER_COLUMNS,
            SET_KEY,
            SET_PARTITION_SPEC,
            SET_SORT_ORDER,
            SET_PROPERTY,
            REMOVE_PROPERTY);

    assertThat(((HasTableOperations) lake.table()).operations().current().previousFiles())
        .hasSize(versions + 1);
    assertThat(Columns.names(lake.table().schema()))
        .containsExactly("new", "old", "id", "n", "_col_deprecated_gone");
    assertThat(lake.rows()).containsExactly("(x, null, 1, 7, g)");
    assertThat(lake.table().properties()).containsEntry("owner", "c").doesNotContainKey("team");
  }

  @Test
  void changesWhatIsNested() {
    lake.apply(
        "{name: s, type: 'struct<a: int, b: string, c: int>'}, {name: l, type: 'list<struct<x: float>>'}, {name: m, type: 'map<string, int>'}");
    lake.append(row(row(1, "b", 3), List.of(row(1.5f)), Map.of("k", 2)));

    lake.apply(
        """
        {name: t, renamed_from: s, type: struct, fields: [{name: bb, type: string, renamed_from: b}, {name: z, type: int},
           {name: a, type: long, nullable: false}, {name: c, type: int, deprecated: true}]},
         {name: l, type: list, element: {type: struct, nullable: false, fields: [{name: w, type: int}, {name: x, type: double}]}},
         {name: m, type: map, key: string, value: {type: long, nullable: false}}"""
            .replace("\n", ""));

    assertThat(lake.rows()).containsExactly("((b, null, 1, 3), [(null, 1.5)], {k=2})");
    assertThat(lake.table().schema().findField("t._col_deprecated_c")).isNotNull();
    assertThat(lake.table().schema().findField("l.element").isRequired()).isTrue();
  }

  @Test
  void acceptsExactlyTheLegalPromotions() {
    List<String> types =
        List.of(
            "boolean",
            "int",
            "long",
            "float",
            "double",
            "decimal(9,2)",
            "decimal(20,2)",
            "decimal(20,3)",
            "date",
            "timestamp",
            "timestamp_ntz",
            "string",
            "binary",
            "list<int>");
    lake.apply(
        IntStream.range(0, types.size())
            .mapToObj(i -> "{name: c" + i + ", type: " + types.get(i) + "}")
            .collect(joining(", ")));
    List<String> accepted = new ArrayList<>();
    for (String to : types) {
      List<Change> changes =
          lake.plan(
                  IntStream.range(0, types.size())
                      .mapToObj(i -> "{name: c" + i + ", type: " + to + "}")
                      .collect(joining(", ")))
              .changes();
      assertThat(changes).hasSize(types.size() - 1);
      changes.stream()
          .filter(change -> !change.refused())
          .forEach(change -> accepted.add(change.description().replaceFirst(".* from ", "")));
    }
    assertThat(accepted)
        .containsExactly("int to long", "float to double", "decimal(9,2) to decimal(20,2)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {name: emial, type: string}                                 | Is emial a typo for it?
      {name: contact, type: string}                               | give that renamed_from: email
      {name: other, type: int}                                    | keep it in the file with deprecated: true
      {name: mail, type: string, renamed_from: emal}              | Did you mean 'email'?
      {name: email, type: string, nullable: false}                | Some rows hold NULL
      {name: email, type: string}, {name: n, type: int, nullable: false} | Give it a default
      {name: email, type: string}, {name: id_bucket, type: int}   | id_bucket
      {name: email, type: string}, {name: _file, type: int}       | metadata column
      {name: email, type: string}, {name: t, type: time}          | spark_readable: false
      {name: email, type: string}, {name: v, type: variant}       | Set format-version to 3
      """)
  void refuses(String columns, String reason) {
    lake.apply(
        ID + ", {name: email, type: string}",
        "partition_spec: [{field: id, transform: bucket[2]}]");
    lake.append(row(1L, "a"), row(2L, null));
    String version = lake.version();

    assertThatThrownBy(() -> lake.plan(ID + ", " + columns).apply())
        .isInstanceOf(IceliftException.class)
        .hasMessageContaining(reason);
    assertThat(lake.version()).isEqualTo(version);
  }

  @Test
  void refusesAMapKeyAndAnOlderFormat() {
    lake.apply("{name: m, type: map<int,int>}", V3);
    assertThat(
            lake.refusals(
                "{name: m, type: map<long,int>}", "table_properties: {format-version: 2}"))
        .satisfiesExactly(
            key -> assertThat(key).contains("key of a map"),
            format -> assertThat(format).contains("older format"));
  }

  @Test
  void requiresAColumnOnceNoLiveRowLacksIt() {
    lake.apply(ID);
    lake.append(row(1L), row(2L));
    lake.apply(ID + ", {name: s, type: 'struct<a: int>'}, {name: n, type: int}");
    String required =
        ID + ", {name: s, type: 'struct<a: int not null>'}, {name: n, type: int, nullable: false}";
    assertThat(lake.refusals(required))
        .singleElement()
        .asString()
        .contains("column n required", "NULL");

    lake.table().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    lake.append(row(3L, row((Object) null), null), row(4L, null, 4), row(5L, row(5), 5));
    assertThat(lake.refusals(required)).hasSize(2);

    lake.deleteFromLargestFile(0);
    assertThat(lake.apply(required)).containsExactly(MAKE_REQUIRED, MAKE_REQUIRED);
    assertThat(lake.rows()).containsExactly("(4, null, 4)", "(5, (5), 5)");
  }

  @Test
  void requiresNoFieldThatAFileLacks() {
    String columns =
        ID + ", {name: s, type: 'struct<a: int%s>'}, {name: l, type: 'list<struct<a: int%<s>>'}";
    lake.apply(columns.formatted(""));
    lake.append(row(1L, null, List.of()));
    lake.apply(columns.formatted(", b: int"));

    assertThat(lake.refusals(columns.formatted(", b: int not null")))
        .hasSize(2)
        .allMatch(refusal -> refusal.contains("written without it"));
    assertThat(lake.apply(columns.formatted(" not null, b: int")))
        .containsExactly(MAKE_REQUIRED, MAKE_REQUIRED);
    assertThat(lake.rows()).containsExactly("(1, null, [])");
  }

  @Test
  void aNullThatArrivesAfterPlanningStopsTheChange() {
    lake.apply(ID + ", {name: n, type: int}");
    TablePlan plan = lake.plan(ID + ", {name: n, type: int, nullable: false}");
    assertThat(plan.isRefused()).isFalse();
    lake.append(row(1L, null));

    assertThatThrownBy(plan::apply).hasMessageContaining("Some rows hold NULL");
    assertThat(lake.rows()).containsExactly("(1, null)");
  }

  @Test
  void anotherBranchStopsWhatItsRowsMightBreak() {
    lake.apply(ID);
    lake.append(row(1L));
    lake.table().manageSnapshots().createBranch("audit").commit();
    assertThat(lake.refusals(ID + ", {name: n, type: int, nullable: false, default: 0}"))
        .singleElement()
        .asString()
        .contains("branch audit");
  }

  @Test
  void leavesAloneWhatNoFileHasStated() {
    Schema schema =
        new Schema(List.of(NestedField.required(1, "Id", Types.LongType.get())), Set.of(1));
    lake.catalog()
        .buildTable(OneTable.NAME.identifier(), schema)
        .withSortOrder(SortOrder.builderFor(schema).asc("Id").build())
        .withProperty("owner", "x")
        .create();
    assertThat(lake.plan(ID).adopts()).isTrue();
    assertThat(
            TablePlan.differences(
                DeclaredTable.of(
                    OneTable.NAME, schema, PartitionSpec.unpartitioned(), Map.of("owner", "y")),
                lake.table()))
        .extracting(Change::description)
        .containsExactly("Set owner to y");

    assertThat(lake.apply(ID)).isEmpty();
    assertThat(Managed.isManaged(lake.table().properties())).isTrue();
    assertThat(lake.refusals("{name: id, type: long}"))
        .singleElement()
        .asString()
        .contains("key: []");
    assertThat(lake.apply("{name: id, type: long}", "key: []", "sort_order: []"))
        .containsExactly(MAKE_NULLABLE, SET_KEY, SET_SORT_ORDER);
  }

  @Test
  void deprecatesRestoresAndPurges() {
    String both = ID + ", {name: a, type: string%s}, {name: p, type: int%s}";
    lake.apply(both.formatted("", ""), "partition_spec: [{field: p}]");
    lake.append(row(1L, "a", 5));
    lake.apply(both.formatted(", deprecated: true", ""), "partition_spec: [{field: p}]");
    assertThat(lake.apply(both.formatted("", ""), "partition_spec: [{field: p}]"))
        .containsExactly(RESTORE_COLUMN);
    String deprecated = both.formatted(", deprecated: true", ", deprecated: true");
    lake.apply(deprecated);
    assertThat(lake.apply(ID)).isEmpty();

    assertThat(purge(Duration.ofDays(1)))
        .allMatch(change -> change.refused() && change.reason().contains("lasts until"));
    assertThat(purge(Duration.ZERO)).extracting(Change::refused).containsExactly(false, true);
    assertThat(lake.rows()).containsExactly("(1, 5)");
    assertThat(lake.apply(deprecated)).isEmpty();
  }

  @Test
  void purgesNoFieldThatIsAllAFileHasOfItsStruct() {
    String columns = ID + ", {name: s, type: struct, fields: [{name: a, type: int%s}%s]}";
    String b = ", {name: b, type: int%s}";
    lake.apply(columns.formatted("", ""));
    lake.append(row(1L, row(5)));
    lake.apply(columns.formatted("", b.formatted("") + ", {name: c, type: int}"));
    lake.append(row(2L, row(6, 7, 8)));
    String deprecated = ", deprecated: true";
    lake.apply(columns.formatted(deprecated, b.formatted(deprecated) + ", {name: c, type: int}"));

    assertThat(purge(Duration.ZERO)).extracting(Change::refused).containsExactly(true, false);
    assertThat(lake.rows()).containsExactlyInAnyOrder("(1, (5, null))", "(2, (6, 8))");
  }

  @Test
  void concurrentAppliesOfOneFileMakeTheChangeOnce() {
    for (String columns : List.of(ID, ID + ", {name: n, type: int}")) {
      List<TablePlan> plans = Stream.generate(() -> lake.plan(columns)).limit(4).toList();
      assertThat(plans.parallelStream().flatMap(plan -> plan.apply().stream())).hasSize(1);
    }
    assertThat(lake.table().schema().highestFieldId()).isEqualTo(2);
  }

  @Test
  void aStalePlanDoesNotUndoAnotherApply() {
    lake.apply(ID);
    TablePlan stale = lake.plan(ID + ", {name: a, type: int}");
    lake.apply(ID + ", {name: b, type: date}");
    assertThatThrownBy(stale::apply).hasMessageContaining("Drop column b: refused");
  }

  /** Whatever is accepted must leave the rows readable and the file in force. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void randomFilesNeverBreakTheTable(int format) {
    Random random = new Random(format);
    String properties = "table_properties: {format-version: " + format + "}";
    lake.apply(ID + ", {name: a, type: int}", properties);
    lake.append(row(1L, 10), row(2L, 20));
    List<String> pool = List.of("a", "b", "c", "a_bucket_2", "b_trunc_2");
    int accepted = 0;
    for (int round = 0; round < 60; round++) {
      List<String> columns = new ArrayList<>(List.of(ID));
      List<String> names = new ArrayList<>();
      List<String> free = new ArrayList<>(pool);
      free.removeAll(Columns.names(lake.table().schema()));
      Collections.shuffle(free, random);
      for (NestedField old : lake.table().schema().columns()) {
        if (!old.name().equals("id") && !Managed.isDeprecated(old)) {
          boolean renames = !free.isEmpty() && random.nextInt(5) == 0;
          boolean deprecates = random.nextInt(6) == 0;
          String name = renames ? free.remove(0) : old.name();
          columns.add(
              "{name: %s, type: %s, nullable: %s, deprecated: %s%s}"
                  .formatted(
                      name,
                      random.nextInt(6) == 0 ? "long" : old.type(),
                      random.nextInt(4) > 0,
                      deprecates,
                      renames ? ", renamed_from: " + old.name() : ""));
          if (!deprecates && name.length() == 1) {
            names.add(name);
          }
        }
      }
      if (!free.isEmpty() && random.nextBoolean()) {
        columns.add(
            "{name: %s, type: int, nullable: %s, default: 7}"
                .formatted(free.get(0), random.nextBoolean()));
      }
      Collections.shuffle(columns, random);
      String spec =
          names.stream()
              .filter(name -> random.nextInt(3) == 0)
              .map(
                  name ->
                      "{field: %s, transform: %s}"
                          .formatted(
                              name,
                              List.of("identity", "bucket(2)", "truncate(2)")
                                  .get(random.nextInt(3))))
              .collect(joining(", ", "partition_spec: [", "]"));
      String file = String.join(", ", columns);
      try {
        if (lake.plan(file, spec, properties).isRefused()) {
          continue;
        }
      } catch (IceliftException e) {
        assertThat(e).hasMessageContaining("t.yaml, line");
        continue;
      }
      lake.apply(file, spec, properties);
      accepted++;
      purge(random.nextBoolean() ? Duration.ZERO : Duration.ofDays(1));
      assertThat(lake.rows()).as(file).hasSize(2);
    }
    assertThat(accepted).isGreaterThan(10);
  }

  private List<Change> purge(Duration grace) {
    Purge purge = Purge.of(lake.catalog(), OneTable.NAME, grace).orElseThrow();
    purge.apply();
    return purge.changes();
  }
}
