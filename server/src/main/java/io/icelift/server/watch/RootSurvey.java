package io.icelift.server.watch;

import io.icelift.engine.Cancellation;
import io.icelift.settings.Settings;
import io.icelift.settings.WatchSettings;
import java.util.Optional;

/** Reads a watched directory as a scan does, and writes nothing. */
public final class RootSurvey {
  private RootSurvey() {}

  /** The directory or file that a scan would not find, if there is one. */
  public static Optional<String> missing(
      WatchSettings.Root root, Settings settings, Cancellation stop) {
    RootFiles files =
        new RootFiles(
            root.directory(), settings.spark().conf(), settings.watch().scanTimeout(), stop);
    if (!files.exists()) {
      return Optional.of(root.directory());
    }
    if (files.stamp(SqlFile.FILE).isEmpty()) {
      return Optional.of(files.nameOf(SqlFile.FILE));
    }
    YamlFile unused = files.read(SqlFile.FILE);
    return Optional.empty();
  }
}
