package io.icelift.cli;

import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.SubmittedCommand;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.run.RunListener;
import io.icelift.server.launch.RowProblems;
import io.icelift.server.launch.RowsFile;
import io.icelift.store.ConfigStore;
import io.icelift.store.TaskRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The child process by which the watcher, which has no Spark, learns whether rows would run. */
@Command(name = "check-rows", hidden = true)
public final class CheckRowsCommand implements Action {
  private final Invocation invocation;

  @Parameters(paramLabel = "FILE")
  Path file = Path.of("");

  CheckRowsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  /** The entry under spark-submit, which is always in client mode. */
  public static void main(String[] arguments) {
    SubmittedCommand.run(CheckRowsCommand::new, arguments);
  }

  @Override
  public int run() {
    Workspace workspace = invocation.workspace();
    try (ConfigStore store = workspace.openStore()) {
      TaskRows rows = RowsFile.read(file, store.datasources());
      try (Engine engine = workspace.newEngine(store, rows.main(), "check")) {
        invocation
            .console()
            .printJson(check(workspace.newRunner(store, engine, RunListener.NONE), engine, rows));
      }
      return 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static RowProblems check(EtlV2MainRunner runner, Engine engine, TaskRows rows) {
    try {
      return new RowProblems(null, runner.check(rows));
    } catch (IceliftException e) {
      if (e.fault() != Fault.USAGE) {
        throw e;
      }
      // Throws if the trouble is that Spark cannot start, which is not the rows' fault.
      engine.identifier();
      return new RowProblems(e.getMessage(), List.of());
    }
  }
}
