package io.icelift.store;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of {@code t_etl_v2_watch}, whose comments say what each column means. */
public record WatchState(
    String mainCode,
    String kind,
    String directory,
    String stamp,
    String digest,
    Map<String, String> sparkConf,
    boolean ownsMain,
    long revision,
    long wanted,
    long submitted,
    long served,
    long submittedAfterRun,
    @Nullable String error) {
  public WatchState {
    sparkConf = Map.copyOf(sparkConf);
  }

  /** Whether a change or a firing has not been followed by a run that succeeded. */
  public boolean isDue() {
    return wanted > served;
  }
}
