package io.icelift.cli.output;

import static java.util.stream.Collectors.joining;

import io.icelift.authoring.onboard.DatasourceService;
import io.icelift.authoring.onboard.LoadChoice;
import io.icelift.authoring.onboard.Onboarding;
import io.icelift.check.Words;
import io.icelift.config.DatasourceRow;
import io.icelift.jdbc.SourceSurvey;
import java.util.ArrayList;
import java.util.List;

/** Datasources, and what onboarding made of their tables, as text. */
public final class SourceReport {
  private static final String NONE = "No datasources yet. Add one with icelift datasource add.";

  private SourceReport() {}

  public static String ofDatasources(List<DatasourceRow> rows) {
    Table table = Table.of("name", "url", "user", "password", "connections").alignRight(4);
    rows.forEach(
        row ->
            table.add(
                row.sourceDb(),
                row.jdbcUrl(),
                row.username(),
                row.password(),
                row.maxConnections()));
    return rows.isEmpty() ? NONE : table.toString();
  }

  public static String ofProbes(List<DatasourceService.Probe> probes) {
    return probes.isEmpty() ? NONE : probes.stream().map(SourceReport::of).collect(joining("\n"));
  }

  public static String of(DatasourceService.Probe probe) {
    SourceSurvey.Server server = probe.server();
    if (server == null) {
      return probe.sourceDb() + ": failed. " + probe.error();
    }
    return "%s: ok. %s; tables and views: %s.%s"
        .formatted(
            probe.sourceDb(),
            server.product(),
            Words.number(server.tables()),
            server.seesOpenTransactions()
                ? ""
                : " Open transactions cannot be seen, so only lookback protects against late commits. That takes the primary, and PROCESS on MySQL or pg_read_all_stats on PostgreSQL.");
  }

  public static String of(Onboarding.Result result) {
    List<String> lines = new ArrayList<>();
    Table table = Table.of("table", "target", "mode", "key", "incr_field", "why");
    for (Onboarding.Added added : result.added()) {
      LoadChoice load = added.load();
      table.add(
          added.table(),
          added.targetTable(),
          load.incrField() == null ? "replace" : "upsert",
          String.join(", ", load.key()),
          load.incrField(),
          load.reason());
      load.warnings()
          .forEach(
              warning -> lines.add(Text.safeLine("warning: " + added.table() + ": " + warning)));
    }
    if (!result.added().isEmpty()) {
      lines.add(0, table + "\n");
    }
    result
        .skipped()
        .forEach(
            skipped ->
                lines.add(
                    Text.safeLine("skipped: " + skipped.table() + ": " + skipped.reason() + ".")));
    if (!result.present().isEmpty()) {
      lines.add("Tables that have a row already: " + Words.number(result.present().size()) + ".");
    }
    if (result.added().stream().anyMatch(added -> added.load().incrField() != null)) {
      lines.add(
          "An upsert keeps rows that are deleted in the source, unless it has the option sync_deletes.");
    }
    lines.add(ConfigReport.verdict(result.edit()));
    return String.join("\n", lines);
  }
}
