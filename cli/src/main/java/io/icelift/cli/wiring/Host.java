package io.icelift.cli.wiring;

import io.icelift.config.Cells;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What started this process, which decides where its settings may come from. */
public enum Host {
  STANDALONE {
    @Override
    public Workspace open(@Nullable Path config) {
      if (config != null && config.normalize().endsWith(Settings.EMBEDDED_DIRECTORY)) {
        if (!Files.isDirectory(config)) {
          throw new IceliftException(
              Fault.USAGE,
              "--config names "
                  + config
                  + ", which is not a directory. Correct the path, or create the directory to start an empty one.");
        }
        return Workspace.embedded(config);
      }
      return SettingsFile.find(config)
          .map(SettingsFile::parse)
          .map(Workspace::of)
          .orElseGet(() -> Workspace.embedded(Path.of(Settings.EMBEDDED_DIRECTORY)));
    }
  },

  SPARK_SUBMIT {
    @Override
    public Workspace open(@Nullable Path config) {
      boolean named = config != null || Cells.text(System.getenv(SettingsFile.VARIABLE)) != null;
      Optional<Path> shipped =
          named ? Optional.empty() : new Submission(System.getProperties()).settingsFile();
      Path file =
          shipped
              .or(() -> SettingsFile.find(config))
              .orElseThrow(
                  () ->
                      new IceliftException(
                          Fault.USAGE,
                          "No settings were found. Give spark-submit --files icelift.yaml, or put --config FILE after the jar."));
      return Workspace.of(SettingsFile.parse(file));
    }
  };

  public abstract Workspace open(@Nullable Path config);
}
