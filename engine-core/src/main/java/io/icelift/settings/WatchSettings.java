package io.icelift.settings;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Durations;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code watch} section of the settings. A root that is null is not watched.
 *
 * @param scanTimeout how long the file system may take to answer
 * @param runTimeout how long a submitted run may take
 */
public record WatchSettings(
    @Nullable Root createTable, @Nullable Root aging, Duration scanTimeout, Duration runTimeout) {
  private static final Duration DEFAULT_INTERVAL = Duration.ofHours(1);

  static final WatchSettings NONE =
      new WatchSettings(null, null, Duration.ofSeconds(30), Duration.ofHours(12));

  /**
   * A watched directory.
   *
   * @param directory as Hadoop takes it; without a scheme, on its default file system
   */
  public record Root(String directory, Duration interval) {}

  static WatchSettings parse(Setting watch, Path base) {
    watch.allowing(
        "create_table_dir",
        "aging_dir",
        "interval",
        "create_table_interval",
        "aging_interval",
        "scan_timeout",
        "run_timeout");
    Duration interval = duration(watch.get("interval"), DEFAULT_INTERVAL);
    Root createTable = root(watch, "create_table", interval, base);
    Root aging = root(watch, "aging", interval, base);
    if (createTable != null && aging != null && createTable.directory().equals(aging.directory())) {
      throw watch.get("aging_dir").refusal("the same as create_table_dir. Give each its own.");
    }
    return new WatchSettings(
        createTable,
        aging,
        duration(watch.get("scan_timeout"), NONE.scanTimeout()),
        duration(watch.get("run_timeout"), NONE.runTimeout()));
  }

  public boolean isEmpty() {
    return createTable == null && aging == null;
  }

  private static @Nullable Root root(Setting watch, String name, Duration shared, Path base) {
    Duration interval = duration(watch.get(name + "_interval"), shared);
    return watch
        .get(name + "_dir")
        .parsed(
            text ->
                new Root(
                    text.matches("(\\w[\\w+.-]*:)?/.*")
                        ? text.replaceFirst("(?<=[^:/])/+$", "")
                        : "file:" + base.resolve(text).normalize(),
                    interval));
  }

  private static Duration duration(Setting setting, Duration otherwise) {
    return requireNonNullElse(setting.parsed(Durations::parsePositive), otherwise);
  }
}
