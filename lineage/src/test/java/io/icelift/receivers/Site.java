package io.icelift.receivers;

import io.icelift.config.Datasources;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Flow;
import io.icelift.lineage.LineageJournal;
import io.icelift.lineage.Report;
import io.icelift.lineage.delivery.Couriers;
import io.icelift.lineage.delivery.Delivery;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.maintain.MaintenanceLog;
import io.icelift.migration.ConfigSchema;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A config database with the datasources crm and erp, and a run to report on. */
final class Site implements AutoCloseable {
  static final String PASSWORD = "marker-password";
  static final RunRow RUN =
      new RunRow(
          "run-1",
          "m",
          1,
          RunKind.RUN,
          7,
          LocalDate.of(2024, 5, 1),
          Map.of("customer", "marker-parameter"),
          List.of(),
          false,
          false,
          null,
          null,
          null,
          "analyst",
          Instant.EPOCH,
          null,
          Status.RUNNING,
          null,
          null);

  final ScratchDatabase database = Server.H2.newDatabase();
  private final Path directory;
  private final ConfigStore store;
  private List<Receiver> receivers;

  Site(Path directory, String lineage) throws IOException {
    this.directory = directory;
    Settings.ConfigDb config = new Settings.ConfigDb(database.url(), database.user(), "");
    ConfigSchema.migrate(config, Site.class.getClassLoader());
    store = ConfigStore.open(config, Site.class.getClassLoader());
    database.execute(
        "INSERT INTO t_etl_v2_main (main_code) VALUES ('m')",
        """
        INSERT INTO t_etl_v2_datasource (source_db, jdbc_url) VALUES
          ('crm', 'jdbc:mysql://etl:%1$s@db.example/shop?password=%1$s'),
          ('erp', 'jdbc:postgresql://pg.example:6432/books?password=%1$s')"""
            .formatted(PASSWORD));
    configure(lineage);
  }

  void configure(String lineage) throws IOException {
    Settings settings =
        SettingsFile.parse(
            Files.writeString(
                directory.resolve("icelift.yaml"),
                """
                config_db: {url: 'jdbc:h2:mem:unused'}
                catalogs: {iceberg: {type: hive, uri: "thrift://hms.example:9083,thrift://hms2.example:9083"}}
                lineage:\s"""
                    + lineage));
    receivers = Receivers.of(settings.lineage(), settings.catalogs(), store);
  }

  static Dataset table(String name) {
    return new Dataset(List.of(name.split("\\.")));
  }

  static Report report(String subCode, Status status, String error, String sql, Flow flow) {
    boolean loaded = status == Status.SUCCEEDED;
    SubRunRow row =
        new SubRunRow(
            RUN.runId(),
            1,
            subCode,
            null,
            status,
            Instant.EPOCH,
            5L,
            loaded ? "replace" : null,
            null,
            3,
            2,
            0,
            0,
            null,
            null,
            "application_1_1",
            0,
            0,
            MaintenanceLog.EMPTY,
            List.of(),
            List.of(),
            error);
    return new Report(RUN, row, flow.from().tables(), Set.of(flow.target()), List.of(flow), sql);
  }

  /** Leaves the run's messages in the outbox, or some of them with the receivers. */
  void run(Set<String> enabled, Report... reports) {
    try (LineageJournal journal =
        new LineageJournal(
            store, receivers, RUN, enabled, new Datasources(store.datasources()), notice -> {})) {
      List.of(reports).forEach(journal::record);
      journal.finish();
    }
  }

  Delivery deliver() {
    return Couriers.deliverAll(store, receivers).get(0);
  }

  @Override
  public void close() {
    store.close();
    database.close();
  }
}
