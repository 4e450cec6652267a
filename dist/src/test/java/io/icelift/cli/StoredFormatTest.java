package io.icelift.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.Cancellation;
import io.icelift.lake.Catalogs;
import io.icelift.lineage.LineageService;
import io.icelift.run.RunResult;
import io.icelift.run.SubTaskResult;
import io.icelift.server.schema.SchemaService;
import io.icelift.server.undo.UndoRequest;
import io.icelift.server.undo.UndoResult;
import io.icelift.server.undo.UndoService;
import io.icelift.server.watch.RootReport;
import io.icelift.store.ConfigVersions;
import io.icelift.store.RunRow;
import io.icelift.store.RunSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What any release has stored must go on working. If this fails, migrate or read the old form; do
 * not write the fixture again. {@link WriteFixture} tells what it holds.
 */
class StoredFormatTest {
  static List<Path> fixtures() throws IOException {
    try (Stream<Path> versions = Files.list(StoredSite.FIXTURES)) {
      return versions.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void goesOnWhereAReleaseStopped(Path fixture, @TempDir Path directory) throws IOException {
    try (StoredSite site = new StoredSite(directory)) {
      FixtureFiles.restore(fixture, site);
      site.init();
      RunRow last = assertHistory(site);
      assertDeclaredAndWatchedFilesAreUnchanged(site);
      assertNextLoadIsIncremental(site);
      assertUndoReachesBackTo(last, site);
    }
  }

  private static RunRow assertHistory(StoredSite site) {
    List<RunRow> runs =
        site.store.history().latestOf(StoredSite.MAIN, 9).stream().map(RunSummary::run).toList();
    assertThat(runs)
        .map(run -> run.bizDate() + " " + run.status() + " v" + run.configVersion())
        .containsExactly("2024-05-02 SUCCEEDED v2", "2024-05-01 SUCCEEDED v1");
    assertThat(site.store.history().find(runs.get(0).runId()).orElseThrow().subTasks())
        .hasSize(5)
        .allMatch(sub -> sub.rowsWritten() == 1);
    assertThat(new ConfigVersions(site.store).find(StoredSite.MAIN, 1)).isPresent();
    assertThat(new LineageService(site.store).around("iceberg.ods.orders", 1).upstream())
        .anyMatch(link -> String.valueOf(link.sourceTable()).endsWith(".orders"));
    return runs.get(0);
  }

  private static void assertDeclaredAndWatchedFilesAreUnchanged(StoredSite site)
      throws IOException {
    try (SchemaService schemas = site.schemas()) {
      assertThat(schemas.validate(site.declaration()))
          .matches(reply -> reply.status().equals("OK") && reply.changes().isEmpty());
      assertThat(schemas.history("ods.customers", 9)).hasSize(1);
    }
    assertThat(site.watch())
        .extracting(RootReport::scan, RootReport::run, RootReport::errors)
        .containsExactly(RootReport.Scan.UNCHANGED, RootReport.Run.NONE, List.of());
  }

  private static void assertNextLoadIsIncremental(StoredSite site) {
    site.source.execute(
        // Order 1 has been aged, and must not come back.
        "UPDATE orders SET status = 'sent', ts = '2024-05-03' WHERE id IN (1, 3)",
        "INSERT INTO customers VALUES (3, '13800000003', 'c1', '2024-05-03')",
        "INSERT INTO clicks VALUES (4, 'pay')",
        "UPDATE stock SET units = 8",
        "UPDATE payment_1 SET cents = 301, ts = '2024-04-21' WHERE id = 3",
        // Behind the watermarks, so only a reread would bring these.
        "UPDATE orders SET status = 'reread' WHERE id = 4",
        "UPDATE customers SET phone = 'reread' WHERE id = 1",
        "UPDATE clicks SET page = 'reread' WHERE id = 1",
        "UPDATE payment_0 SET cents = -1 WHERE id = 2",
        "UPDATE payment_1 SET cents = -1 WHERE id = 1");
    List<String> lineage = site.config.query("SELECT edge_id, run_id FROM t_etl_v2_lineage");

    RunResult run = site.load(3);

    assertThat(run.configVersion()).isEqualTo(2);
    assertThat(
            run.subTasks().stream()
                .collect(toMap(SubTaskResult::subCode, SubTaskResult::rowsWritten)))
        .isEqualTo(
            Map.of("orders", 1L, "customers", 1L, "clicks", 1L, "stock", 1L, "payments", 1L));
    assertThat(site.config.query("SELECT edge_id, run_id FROM t_etl_v2_lineage"))
        .containsExactlyInAnyOrderElementsOf(lineage);
    assertThat(site.rows("id, status, total", "orders"))
        .containsExactly("2|paid|2.20", "3|sent|3.30", "4|new|4.40");
    // One card has one hash, whichever version loaded it.
    assertThat(site.rows("phone, count(*) OVER (PARTITION BY card), length(card)", "customers"))
        .containsExactly("138****0001|2|64", "138****0003|2|64", "139****0002|1|64");
    assertThat(site.rows("*", "clicks")).containsExactly("1|home", "2|首页", "3|cart", "4|pay");
    assertThat(site.rows("dt, units", "stock"))
        .containsExactly("2024-05-01|10", "2024-05-02|9", "2024-05-03|8");
    assertThat(site.rows("id, cents", "payments"))
        .containsExactly("1|100", "2|200", "3|301", "4|401");
  }

  private static void assertUndoReachesBackTo(RunRow stored, StoredSite site) {
    try (Catalogs catalogs = Catalogs.of(site.workspace.settings(), site.workspace.plugins())) {
      UndoResult undo =
          new UndoService(site.store, catalogs, site.workspace.settings().timezone(), line -> {})
              .undo(
                  new UndoRequest(
                      stored.runId(), null, true, List.of(), false, false, false, "analyst"),
                  new Cancellation());
      assertThat(undo.verdict()).as("%s", undo).isEqualTo(UndoResult.Verdict.UNDONE);
    }
    assertThat(site.rows("id, status", "orders")).containsExactly("2|new", "3|new", "4|new");
  }
}
