package io.icelift.store;

import java.util.Map;

/** What a scan saw in a watched directory, as {@code t_etl_v2_watch} keeps it. */
public record WatchSighting(
    String mainCode,
    String kind,
    String directory,
    String stamp,
    String digest,
    Map<String, String> sparkConf) {
  public WatchSighting {
    sparkConf = Map.copyOf(sparkConf);
  }

  public String mainKey() {
    return Codes.fold(mainCode);
  }
}
