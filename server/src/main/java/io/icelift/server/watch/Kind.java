package io.icelift.server.watch;

import io.icelift.settings.WatchSettings;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a watched directory is for, and its defaults. */
public enum Kind {
  CREATE_TABLE("icebergCreateTableTask", "CreateTable", null, 5),
  AGING("icebergAgingTask", "Aging", "0 0 2 * * ?", 10);

  final String mainCode;
  final String processor;
  final @Nullable String cron;
  private final int firstScanSeconds;

  Kind(String mainCode, String processor, @Nullable String cron, int firstScanSeconds) {
    this.mainCode = mainCode;
    this.processor = processor;
    this.cron = cron;
    this.firstScanSeconds = firstScanSeconds;
  }

  WatchSettings.@Nullable Root in(WatchSettings settings) {
    return this == AGING ? settings.aging() : settings.createTable();
  }

  Duration firstScan() {
    return Duration.ofSeconds(firstScanSeconds);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
