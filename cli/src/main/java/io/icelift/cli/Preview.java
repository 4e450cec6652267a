package io.icelift.cli;

import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.run.Previews;
import io.icelift.server.launch.RowsFile;
import io.icelift.spark.SparkEngine;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.TaskRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code plan} and {@code try} share: where the rows come from, and their engine. */
final class Preview {
  @Option(
      names = "--rows",
      paramLabel = "FILE",
      description = "Take the task's rows from this JSON file, and not from the config tables.")
  @Nullable Path file;

  <T> T of(Workspace workspace, String mainCode, BiFunction<Previews, TaskRows, T> work) {
    try (ConfigStore store = workspace.openStore()) {
      TaskRows rows = file == null ? store.read(mainCode) : unsaved(file, mainCode, store);
      try (Engine engine = workspace.newEngine(store, rows.main(), "plan " + mainCode)) {
        if (engine instanceof SparkEngine spark) {
          spark.startInBackground();
        }
        return work.apply(workspace.newPreviews(engine), rows);
      }
    }
  }

  private static TaskRows unsaved(Path file, String mainCode, ConfigStore store) {
    TaskRows rows;
    try {
      rows = RowsFile.read(file, store.datasources());
    } catch (IOException e) {
      throw new IceliftException(
          Fault.USAGE,
          "Cannot read --rows %s: %s. Give a JSON object with main, subs and datasources."
              .formatted(file, String.valueOf(e.getMessage()).lines().findFirst().orElse("")),
          e);
    }
    if (rows.main() == null || !Codes.fold(rows.main().mainCode()).equals(Codes.fold(mainCode))) {
      throw new IceliftException(
          Fault.USAGE,
          "--rows " + file + " does not hold the main task " + mainCode + ". Check its mainCode.");
    }
    return rows;
  }
}
