package io.icelift.cli;

import io.icelift.cli.output.QueryResult;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Datasources;
import io.icelift.engine.Cancellation;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run one Spark SQL statement on the lake and the datasources.")
final class SqlCommand implements Action {
  private final Invocation invocation;

  @Parameters(paramLabel = "QUERY", description = "The statement, in quotes.")
  String query = "";

  SqlCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    Workspace workspace = invocation.workspace();
    Cancellation cancellation = invocation.cancelOnSignal();
    try (SparkEngine engine = workspace.newEngine("sql")) {
      engine.startInBackground();
      // Stays open: the embedded catalog lives in the same database, and would have to reopen it.
      try (ConfigStore store = workspace.openStore()) {
        engine.query(
            query,
            new Datasources(store.datasources()),
            cancellation,
            (columns, rows) -> {
              QueryResult result = new QueryResult(columns, rows);
              if (invocation.wantsJson()) {
                result.printJson(invocation.console());
              } else {
                result.printTable(invocation.console());
              }
            });
      }
    }
    return 0;
  }
}
