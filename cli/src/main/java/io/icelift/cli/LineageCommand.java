package io.icelift.cli;

import io.icelift.cli.output.DeliveryReport;
import io.icelift.cli.output.LineageText;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lineage.LineageGraph;
import io.icelift.lineage.LineageService;
import io.icelift.lineage.delivery.Couriers;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.store.ConfigStore;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lineage",
    description = "Show what a table or column is made from, and what is made from it.")
final class LineageCommand implements Action {
  private final Invocation invocation;

  @Parameters(
      arity = "0..1",
      paramLabel = "TABLE[.COLUMN]",
      description = "A table of the lake or of a datasource. Its last parts are enough.")
  @Nullable String subject;

  @Option(
      names = "--depth",
      paramLabel = "N",
      description = "Follow at most N steps. Default: all.")
  int depth = Integer.MAX_VALUE;

  @Option(names = "--deliver", description = "Instead, send what waits in the outbox.")
  boolean delivers;

  LineageCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    if (delivers == (subject != null)) {
      throw new IceliftException(
          Fault.USAGE, "Give either a table or column, such as iceberg.ods.orders, or --deliver.");
    }
    if (depth < 1) {
      throw new IceliftException(
          Fault.USAGE, "--depth " + depth + " shows nothing. Give 1 or more.");
    }
    Workspace workspace = invocation.workspace();
    try (ConfigStore store = workspace.openStore()) {
      if (subject == null) {
        return deliver(store, workspace.receivers(store));
      }
      LineageGraph graph = new LineageService(store).around(subject, depth);
      invocation.print(graph, () -> LineageText.of(graph));
      return 0;
    }
  }

  @Override
  public boolean usesEngine() {
    return false;
  }

  private int deliver(ConfigStore store, List<Receiver> receivers) {
    if (receivers.isEmpty()) {
      throw new IceliftException(
          Fault.USAGE,
          "The settings name no receiver. Add lineage.openlineage or lineage.openmetadata.");
    }
    DeliveryReport report = new DeliveryReport(Couriers.deliverAll(store, receivers));
    invocation.print(report, report::toString);
    return report.receivers().stream().anyMatch(receiver -> receiver.waiting() > 0) ? 1 : 0;
  }
}
