package io.icelift.receivers;

import io.icelift.config.Datasources;
import io.icelift.lineage.Report;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.lineage.delivery.Undelivered;
import io.icelift.settings.LineageSettings;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Is sent an event when a run or sub-task starts, and when it ends. */
final class OpenLineageReceiver implements Receiver {
  private final LineageSettings.OpenLineage settings;
  private final Map<String, Map<String, String>> catalogs;
  private @Nullable EventTransport transport;

  OpenLineageReceiver(
      LineageSettings.OpenLineage settings, Map<String, Map<String, String>> catalogs) {
    this.settings = settings;
    this.catalogs = catalogs;
  }

  @Override
  public String name() {
    return "openlineage";
  }

  @Override
  public Optional<String> messageOn(Report report, Datasources datasources) {
    DatasetNames names = new DatasetNames(settings.datasetNamespaces(), catalogs, datasources);
    return Optional.of(new RunEvents(settings.namespace(), names).json(report));
  }

  @Override
  public synchronized void deliver(String message) throws Undelivered {
    if (transport == null) {
      transport = new EventTransport(settings.transport());
    }
    transport.emit(message);
  }
}
