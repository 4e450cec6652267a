package io.icelift.cli.config;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.EditResult;
import io.icelift.cli.output.ConfigReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.store.ConfigStore;
import io.icelift.store.Signature;
import io.icelift.store.ThisProcess;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that reads or writes config rows, and starts no engine. */
abstract class AuthoringAction implements Action {
  final Invocation invocation;

  AuthoringAction(Invocation invocation) {
    this.invocation = invocation;
  }

  /** The options of every command that saves. */
  static final class Saving {
    @Option(
        names = {"-m", "--why"},
        paramLabel = "TEXT",
        description = "The reason, for the config history.")
    @Nullable String reason;

    @Option(names = "--dry-run", description = "Show what would change, and save nothing.")
    boolean dryRun;

    /** Null for a dry run. */
    @Nullable Signature signature() {
      return dryRun ? null : new Signature(ThisProcess.user(), reason);
    }
  }

  abstract int run(Workspace workspace, ConfigStore store, ConfigEditor editor);

  @Override
  public final int run() {
    Workspace workspace = invocation.workspace();
    try (ConfigStore store = workspace.openStore()) {
      return run(workspace, store, workspace.newEditor(store));
    }
  }

  @Override
  public final boolean usesEngine() {
    return false;
  }

  /** Prints the outcome of an edit, and gives the exit status. */
  final int print(EditResult result) {
    invocation.print(result, () -> ConfigReport.of(result));
    return result.errors().isEmpty() ? 0 : 1;
  }
}
