package io.icelift.cli.config;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.ConfigHistory;
import io.icelift.cli.output.ConfigReport;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Limit;
import io.icelift.cli.wiring.Workspace;
import io.icelift.store.ConfigStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "config",
    description = "See, compare, roll back, export or import the config rows.",
    synopsisSubcommandLabel = "COMMAND")
public final class ConfigCommand {
  private static final String MAIN_HELP = "A main_code in t_etl_v2_main.";

  private ConfigCommand() {}

  public static CommandLine of(Invocation invocation) {
    return new CommandLine(new ConfigCommand())
        .addSubcommand(new History(invocation))
        .addSubcommand(new Diff(invocation))
        .addSubcommand(new Rollback(invocation))
        .addSubcommand(new ExportCommand(invocation))
        .addSubcommand(new ImportCommand(invocation))
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Command(
      name = "history",
      description = "List a main task's config versions: who, when, why and what.")
  private static final class History extends AuthoringAction {
    @Parameters(paramLabel = "MAIN", description = MAIN_HELP)
    String mainCode = "";

    @Mixin Limit limit = new Limit();

    History(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
      ConfigHistory.Listing listing =
          new ConfigHistory(store, editor).list(mainCode, limit.checked());
      invocation.print(listing, () -> ConfigReport.of(listing, workspace.settings().timezone()));
      return 0;
    }
  }

  @Command(
      name = "diff",
      description = "Show how two config versions differ. With no version, show the latest change.")
  private static final class Diff extends AuthoringAction {
    @Parameters(index = "0", paramLabel = "MAIN", description = MAIN_HELP)
    String mainCode = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "FROM",
        description = "Default: the version before the current one.")
    @Nullable Long from;

    @Parameters(
        index = "2",
        arity = "0..1",
        paramLabel = "TO",
        description = "Default: the current version.")
    @Nullable Long to;

    Diff(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
      ConfigHistory.Diff diff = new ConfigHistory(store, editor).diff(mainCode, from, to);
      invocation.print(diff, () -> ConfigReport.of(diff));
      return 0;
    }
  }

  @Command(
      name = "rollback",
      description = "Save the rows of an earlier version as a new one. No data changes.")
  private static final class Rollback extends AuthoringAction {
    @Parameters(index = "0", paramLabel = "MAIN", description = MAIN_HELP)
    String mainCode = "";

    @Parameters(
        index = "1",
        paramLabel = "VERSION",
        description = "The version whose rows to restore.")
    long version;

    @Option(
        names = "--sub",
        paramLabel = "SUB",
        description = "Restore only this sub-task. May be repeated.")
    List<String> subCodes = new ArrayList<>();

    @Option(
        names = "--with-datasources",
        description = "Also restore the datasources, but for their secrets.")
    boolean withDatasources;

    @Mixin ExpectedVersion expected = new ExpectedVersion();

    @Mixin Saving saving = new Saving();

    Rollback(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
      return print(
          new ConfigHistory(store, editor)
              .rollBack(
                  new ConfigHistory.Rollback(
                      mainCode, version, subCodes, withDatasources, expected.version),
                  saving.signature()));
    }
  }
}
