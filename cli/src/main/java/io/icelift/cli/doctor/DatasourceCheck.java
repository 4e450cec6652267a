package io.icelift.cli.doctor;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.Datasource;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.engine.Cancellation;
import io.icelift.jdbc.SourceAccess;
import io.icelift.jdbc.dialect.OpenWrites;
import io.icelift.store.H2Urls;
import java.time.ZoneId;
import java.util.List;

/** Connects to a datasource, and asks whether incremental loads would see late commits coming. */
public record DatasourceCheck(DatasourceRow row, ZoneId zone) implements Probe.Check {
  public String name() {
    return Cells.trim(row.sourceDb());
  }

  public String subject() {
    return "datasource " + name();
  }

  @Override
  public List<Finding> apply(Cancellation cancellation) {
    String url = Cells.text(row.jdbcUrl());
    DatasourceRow existing =
        url == null ? row : ConfigTable.DATASOURCE.with(row, "jdbc_url", H2Urls.existingOnly(url));
    Datasource datasource = new Datasources(List.of(existing)).find(name()).orElseThrow();
    try (SourceAccess access = new SourceAccess(datasource, zone, cancellation)) {
      return List.of(finding(access.server()));
    }
  }

  private Finding finding(SourceAccess.Server server) {
    if (server.look().oldest() != null) {
      return Finding.ok(subject(), server.product() + " answers, and shows open transactions.");
    }
    OpenWrites.Obstacle obstacle = server.look().obstacle();
    String remedy =
        obstacle == null
            ? "Set the option lookback above the longest transaction."
            : switch (obstacle) {
              case REPLICA ->
                  "It is a replica, or read-only. Point jdbc_url at the primary, or set the option lookback above the longest transaction plus the replica's lag.";
              case PRIVILEGE ->
                  server.statements().isEmpty()
                      ? "Connect as an administrator."
                      : "The user lacks a privilege. As an administrator, run:";
              case UNTRACKED -> "Set track_activities = on for the server and for every session.";
            };
    return Finding.warning(
            subject(),
            "%s answers, but hides open transactions, so only lookback protects incremental loads against late commits. %s"
                .formatted(server.product(), remedy))
        .mendedBy(server.statements());
  }
}
