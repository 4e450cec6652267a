package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.lake.Catalogs;
import io.icelift.lake.MaintainedTable;
import io.icelift.lake.write.TargetRows;
import io.icelift.load.SessionResults;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.maintain.MaintenanceResult.Action;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgingFilesTest extends AgingTestBase {
  private static final Duration WEEK = Duration.ofDays(7);

  private Job withThreeFiles(String name, String clauses) {
    Job aging = lakeTable(name, "(id INT, ts TIMESTAMP) " + clauses);
    insert(aging, "1, " + noon(100));
    insert(aging, "2, " + noon(100), "3, " + noon(2));
    insert(aging, "4, " + noon(1));
    return aging;
  }

  private static Path orphan(Job job, String name) throws IOException {
    Path file = folderOf(job).resolve("data").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "12345");
  }

  @Test
  void withoutRetainItOnlyMaintainsAndReportsWhatLeftTheDisk() throws IOException {
    Job aging = withThreeFiles("t", "");
    Path old = orphan(aging, "old.parquet");
    backdate(folderOf(aging), Duration.ofHours(73));
    Path young = orphan(aging, "young.parquet");
    SessionResults first = aging.process();
    assertThat(first.maintenance().results())
        .extracting(
            MaintenanceResult::action, MaintenanceResult::files, MaintenanceResult::filesWritten)
        .containsExactly(
            tuple(Action.COMPACT, 3L, 1L),
            tuple(Action.EXPIRE_SNAPSHOTS, 0L, 0L),
            tuple(Action.REMOVE_ORPHAN_FILES, 1L, 0L));
    assertThat(first.maintenance().bytesDeleted()).isEqualTo(5);
    assertThat(old).doesNotExist();
    assertThat(young).exists();

    Map<Path, Long> gone = new HashMap<>();
    filesIn(folderOf(aging)).forEach(file -> gone.put(file, file.toFile().length()));
    MaintenanceResult expiry =
        resultOf(Action.EXPIRE_SNAPSHOTS, aging.option("retain_snapshots", "0s").process());
    filesIn(folderOf(aging)).forEach(gone::remove);
    assertThat(List.of(expiry.snapshots(), expiry.files(), expiry.bytes()))
        .containsExactly(
            3L, (long) gone.size(), gone.values().stream().mapToLong(Long::longValue).sum());
    assertThat(aging.strayFiles()).containsExactly(young.toString());
    assertThat(aging.rows("id")).containsExactlyInAnyOrder("1", "2", "3", "4");
  }

  @Test
  void aDryRunListsWhatWouldGoAndChangesNothing() throws IOException {
    Job aging = retaining(withThreeFiles("t", ""), "90d").option("retain_snapshots", "0s");
    Path orphan = orphan(aging, "old.parquet");
    backdate(folderOf(aging), WEEK);
    List<Path> before = filesIn(folderOf(aging));
    SessionResults preview = aging.dryRun();
    assertThat(filesIn(folderOf(aging))).isEqualTo(before);
    assertThat(preview.maintenance().filesDeleted()).isZero();
    assertThat(resultOf(Action.DELETE_ROWS, preview).rows()).isEqualTo(2);
    assertThat(resultOf(Action.DELETE_ROWS, preview).listed()).hasSize(1);
    assertThat(resultOf(Action.EXPIRE_SNAPSHOTS, preview).snapshots()).isEqualTo(2);
    assertThat(resultOf(Action.REMOVE_ORPHAN_FILES, preview).listed())
        .containsExactly("file:" + orphan);
    assertThat(aging.process().maintenance().rowsDeleted()).isEqualTo(2);
    assertThat(orphan).doesNotExist();
  }

  @Test
  void expiryKeepsWhatATagNeeds() {
    Job aging = retaining(withThreeFiles("t", ""), "90d").option("retain_snapshots", "0s");
    TestLake.sql("ALTER TABLE " + aging.target() + " CREATE TAG audit");
    aging.process();
    assertThat(aging.table().snapshots()).hasSize(2);
    assertThat(TestLake.sql("SELECT id FROM " + aging.target() + " VERSION AS OF 'audit'"))
        .hasSize(4);
  }

  @Test
  void aTableThatDoesNotOwnItsFilesLosesNone() throws IOException {
    Job aging =
        withThreeFiles("t", "TBLPROPERTIES ('gc.enabled' = 'false')")
            .option("retain_snapshots", "0s");
    orphan(aging, "old.parquet");
    backdate(folderOf(aging), WEEK);
    List<Path> before = filesIn(folderOf(aging));
    assertThat(resultOf(Action.EXPIRE_SNAPSHOTS, aging.process()).note()).contains("gc.enabled");
    assertThat(filesIn(folderOf(aging))).containsAll(before);
  }

  @Test
  void aRenamedTableAndItsSuccessorKeepEachOthersFiles() throws IOException {
    Job renamed = withThreeFiles("a", "").into("b");
    TestLake.CATALOG.renameTable(
        TableIdentifier.of(source.name(), "a"), TableIdentifier.of(source.name(), "b"));
    Job successor = withThreeFiles("a", "");
    assertThat(folderOf(successor)).isEqualTo(folderOf(renamed));
    backdate(folderOf(renamed), WEEK);
    SparkEngine run = TestLake.nextRun();
    assertFails(Fault.DATA, successor.on(run)::process)
        .hasMessageContainingAll("Refused", renamed.target());
    assertFails(Fault.DATA, renamed.on(run)::process)
        .hasMessageContainingAll("Refused", successor.target());
    assertThat(renamed.rows("id")).hasSize(4);
    assertThat(successor.rows("id")).hasSize(4);
  }

  @Test
  void aTableInsideAnotherKeepsItsFilesEvenIfTheCatalogDoesNotKnowIt() throws IOException {
    Job outer = withThreeFiles("outer_one", "");
    Job inner =
        withThreeFiles("inner_one", "LOCATION '" + folderOf(outer).resolve("data/inner") + "'");
    backdate(folderOf(outer), WEEK);
    List<Path> before = filesIn(folderOf(outer));
    assertFails(Fault.DATA, outer.on(TestLake.nextRun())::process)
        .hasMessageContainingAll("Refused", inner.target());
    assertThat(inner.rows("id")).hasSize(4);
    assertThat(outer.rows("id")).hasSize(4);

    TestLake.CATALOG.dropTable(TableIdentifier.of(source.name(), "inner_one"), false);
    assertThat(resultOf(Action.REMOVE_ORPHAN_FILES, outer.on(TestLake.nextRun()).process()).note())
        .contains("of another table");
    assertThat(filesIn(folderOf(outer))).containsAll(before);
  }

  @Test
  void aViewThatTookARenamedTablesNameKeepsItsMetadata() throws IOException {
    Job renamed = lakeTable("a", "(id INT)").into("b");
    TestLake.CATALOG.renameTable(
        TableIdentifier.of(source.name(), "a"), TableIdentifier.of(source.name(), "b"));
    String view = "iceberg." + source.name() + ".a";
    TestLake.sql("CREATE VIEW " + view + " AS SELECT 1 AS id");
    backdate(folderOf(renamed), WEEK);
    assertThat(resultOf(Action.REMOVE_ORPHAN_FILES, renamed.process()).note())
        .contains("of a view");
    assertThat(TestLake.sql("SELECT id FROM " + view)).containsExactly("1");
  }

  @Test
  void aPausedWritersFilesCannotBeRemoved() {
    Job load = orders(Server.H2);
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL)");
    load.run();
    load.beforePublish(
            () -> {
              assertThat(load.strayFiles()).hasSize(1);
              Job written =
                  load.aging()
                      .sql(
                          "CALL iceberg.system.remove_orphan_files(table => '"
                              + load.target()
                              + "', older_than => now())");
              assertFails(Fault.CONFIG, written::process)
                  .hasMessageContaining("younger than 24 hours");
              assertFails(Fault.CONFIG, load.aging().option("orphan_age", "0s")::process)
                  .hasMessageContaining("younger than 24 hours");
              assertThat(
                      load.aging()
                          .option("orphan_age", "24h")
                          .process()
                          .maintenance()
                          .filesDeleted())
                  .isZero();
            })
        .run();
    assertEqualsSource(load, "orders", "id, status");
  }

  @Test
  void aLargeTableIsWorkedOnBySparksTasks() throws IOException {
    // What counts as large goes by the split size.
    Job aging =
        lakeTable(
            "t",
            "(id INT, ts TIMESTAMP) PARTITIONED BY (bucket(3, id)) TBLPROPERTIES ('read.split.target-size' = '4096')");
    for (int load = 0; load < 3; load++) {
      TestLake.sql(
          "INSERT INTO "
              + aging.target()
              + " SELECT id, IF(id < 40, "
              + noon(100)
              + ", "
              + noon(1)
              + ") FROM range("
              + load
              + ", 100, 3)");
    }
    List<Path> orphans = List.of(orphan(aging, "x/1.parquet"), orphan(aging, "y/2.parquet"));
    backdate(folderOf(aging), WEEK);
    retaining(aging, "90d").option("retain_snapshots", "0s");
    assertThat(TestLake.sparkJobsOf(aging::process)).isGreaterThanOrEqualTo(4);
    assertThat(aging.rows("count(*), min(id), count(DISTINCT id)")).containsExactly("60|40|60");
    assertThat(List.of(total(aging, "data-files"), total(aging, "delete-files")))
        .containsExactly(3L, 0L);
    assertThat(orphans).noneMatch(Files::exists);
    assertThat(aging.strayFiles()).isEmpty();
  }

  @Test
  void compactionKeepsRowLineageAndASortOrder() {
    Job lineage = withThreeFiles("v3", "TBLPROPERTIES ('format-version' = '3')");
    List<String> rowIds = lineage.rows("id, _row_id");
    assertThat(resultOf(Action.COMPACT, lineage.process()).files()).isEqualTo(3);
    assertThat(lineage.rows("id, _row_id")).containsExactlyInAnyOrderElementsOf(rowIds);

    Job sorted = withThreeFiles("sorted", "");
    TestLake.sql("ALTER TABLE " + sorted.target() + " WRITE ORDERED BY id DESC");
    sorted.process();
    assertThat(sorted.rows("id")).containsExactly("4", "3", "2", "1");
  }

  @Test
  void workOnAVersionThatExpiresMeanwhileMayBeTriedAgain() {
    Job aging = withThreeFiles("t", "").option("retain_snapshots", "0s");
    MaintainedTable read =
        MaintainedTable.load(
            TestLake.CATALOG, new TableName("iceberg", List.of(source.name()), "t"));
    aging.process();
    assertFails(Fault.PASSING, () -> read.reading(() -> TargetRows.plan(read.table().newScan())));
  }

  /** The same table under another name, as register_table makes it. */
  private Job registered(Job original, String name) {
    TestLake.CATALOG.registerTable(
        TableIdentifier.of(source.name(), name),
        ((HasTableOperations) original.table()).operations().current().metadataFileLocation());
    return original.aging().into(name);
  }

  @Test
  void aRegisteredCopyKeepsItsFiles() {
    Job original =
        withThreeFiles("t", "").option("retain_snapshots", "0s").option("orphan_age", "never");
    Job copy = registered(original, "backup");
    SessionResults aged = original.on(TestLake.nextRun()).process();
    assertThat(copy.rows("id")).hasSize(4);
    assertThat(resultOf(Action.EXPIRE_SNAPSHOTS, aged).note()).contains("backup");
  }

  @Test
  void aCopyInAnotherCatalogKeepsItsFilesButASecondNameForTheCatalogIsNone() {
    source = Server.H2.newDatabase();
    String warehouse = TestLake.WAREHOUSE.resolve(source.name()).toString();
    Map<String, String> files = Map.of("type", "hadoop", "warehouse", warehouse);
    Map<String, Map<String, String>> definitions =
        Map.of(
            "files",
            files,
            "alias",
            files,
            "next",
            Map.of(
                "type",
                "jdbc",
                "uri",
                "jdbc:h2:mem:next;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE",
                "warehouse",
                warehouse));
    try (Catalogs catalogs =
        new Catalogs(definitions, Configuration::new, getClass().getClassLoader())) {
      TableIdentifier name = TableIdentifier.of("ods", "t");
      Table table =
          catalogs
              .get("files")
              .createTable(
                  name, new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get())));
      Job aging =
          new Job(source, "t")
              .aging()
              .set("target_table", "files.ods.t")
              .option("retain_snapshots", "0s")
              .option("orphan_age", "never");
      table.newAppend().commit();
      table.newAppend().commit();
      assertThat(
              resultOf(Action.EXPIRE_SNAPSHOTS, aging.on(TestLake.nextRun(definitions)).process())
                  .snapshots())
          .isEqualTo(1);

      Catalogs.createNamespace(catalogs.get("next"), new TableName("next", List.of("ods"), "t"));
      catalogs
          .get("next")
          .registerTable(
              name, ((HasTableOperations) table).operations().refresh().metadataFileLocation());
      table.newAppend().commit();
      assertThat(
              resultOf(Action.EXPIRE_SNAPSHOTS, aging.on(TestLake.nextRun(definitions)).process())
                  .note())
          .contains("next.ods.t");
      assertThat(catalogs.get("next").loadTable(name).newScan().planFiles()).isEmpty();
    }
  }

  @Test
  void aTableThatWentOnInAnotherCatalogKeepsItsNewFiles() throws IOException {
    Job left = withThreeFiles("t", "");
    Job moved = registered(left, "moved");
    insert(moved, "5, " + noon(1));
    insert(moved, "6, " + noon(1));
    TestLake.CATALOG.dropTable(TableIdentifier.of(source.name(), "moved"), false);
    backdate(folderOf(left), WEEK);
    List<Path> before = filesIn(folderOf(left));
    SessionResults aged = left.on(TestLake.nextRun()).process();
    assertThat(filesIn(folderOf(left))).containsAll(before);
    assertThat(resultOf(Action.REMOVE_ORPHAN_FILES, aged).note()).contains("another catalog");
  }

  @Test
  void metadataThatFellOffTheLogIsAnOrphan() throws IOException {
    Job aging = withThreeFiles("t", "TBLPROPERTIES ('write.metadata.previous-versions-max' = '1')");
    backdate(folderOf(aging), WEEK);
    assertThat(resultOf(Action.REMOVE_ORPHAN_FILES, aging.process()).files()).isEqualTo(3);
  }

  @Test
  void aLinkLeadsOrphanRemovalNowhere(@TempDir Path elsewhere) throws IOException {
    Job aging = withThreeFiles("t", "");
    Path foreign = Files.writeString(elsewhere.resolve("export.csv"), "1");
    backdate(elsewhere, WEEK);
    Files.createSymbolicLink(folderOf(aging).resolve("exports"), elsewhere);
    aging.process();
    assertThat(foreign).exists();
  }

  @Test
  void aWrittenTimeDoesNotMoveWhileEarlierStatementsRun() {
    Job aging = withThreeFiles("t", "");
    long kept = aging.table().currentSnapshot().timestampMillis();
    aging.sql(
        "DELETE FROM %1$s WHERE id = 1; CALL iceberg.system.expire_snapshots('%1$s', timestamp_millis(%2$s))"
            .formatted(aging.target(), kept));
    assertThat(resultOf(Action.EXPIRE_SNAPSHOTS, aging.process()).snapshots()).isEqualTo(2);
  }
}
