package io.icelift.server.watch;

import io.icelift.settings.WatchSettings;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a watched directory is for, and its defaults. */
public enum Kind {
  // One at a time, so that a namespace is there before its tables.
  CREATE_TABLE("icebergCreateTableTask", "CreateTable", 1, null, 5),
  AGING("icebergAgingTask", "Aging", 4, "0 0 2 * * ?", 10);

  final String mainCode;
  final String processor;
  final int concurrency;
  final @Nullable String cron;
  private final int firstScanSeconds;

  Kind(
      String mainCode,
      String processor,
      int concurrency,
      @Nullable String cron,
      int firstScanSeconds) {
    this.mainCode = mainCode;
    this.processor = processor;
    this.concurrency = concurrency;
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
