package io.icelift.cli;

import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.migration.ConfigSchema;
import picocli.CommandLine.Command;

@Command(name = "init", description = "Create or migrate the config tables.")
final class InitCommand implements Action {
  private final Invocation invocation;

  InitCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public boolean startsAfresh() {
    return true;
  }

  @Override
  public int run() {
    Workspace workspace = invocation.workspace();
    ConfigSchema.Outcome outcome = workspace.migrate();
    invocation.print(
        outcome,
        () ->
            "The config tables in %s are %s at version %d.%s"
                .formatted(
                    workspace.settings().configDb(),
                    outcome.migrationsApplied() == 0 ? "already" : "now",
                    outcome.version(),
                    outcome.addedColumns().isEmpty()
                        ? ""
                        : "\nAdded to existing tables: "
                            + String.join(", ", outcome.addedColumns())));
    return 0;
  }

  @Override
  public boolean usesEngine() {
    return false;
  }
}
