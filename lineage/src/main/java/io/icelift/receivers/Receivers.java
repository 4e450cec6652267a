package io.icelift.receivers;

import io.icelift.lineage.delivery.Receiver;
import io.icelift.settings.LineageSettings;
import io.icelift.store.ConfigStore;
import io.icelift.store.LineageStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes the receivers that the settings name. Each loads its client on first use. */
public final class Receivers {
  private Receivers() {}

  /**
   * @param catalogs Iceberg's properties by catalog name
   */
  public static List<Receiver> of(
      LineageSettings settings, Map<String, Map<String, String>> catalogs, ConfigStore store) {
    List<Receiver> receivers = new ArrayList<>();
    if (settings.openLineage() != null) {
      receivers.add(new OpenLineageReceiver(settings.openLineage(), catalogs));
    }
    if (settings.openMetadata() != null) {
      receivers.add(new OpenMetadataReceiver(settings.openMetadata(), new LineageStore(store)));
    }
    return receivers;
  }
}
