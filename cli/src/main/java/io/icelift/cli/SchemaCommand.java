package io.icelift.cli;

import io.icelift.cli.output.SchemaReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Limit;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Durations;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.server.launch.Launcher;
import io.icelift.server.schema.Caller;
import io.icelift.server.schema.SchemaReply;
import io.icelift.server.schema.SchemaService;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.store.SchemaApplyRow;
import io.icelift.store.ThisProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "schema",
    description = "Keep tables as YAML files declare them.",
    synopsisSubcommandLabel = "COMMAND")
final class SchemaCommand {
  static CommandLine of(Invocation invocation) {
    return new CommandLine(new SchemaCommand())
        .addSubcommand(new Validate(invocation))
        .addSubcommand(new Apply(invocation))
        .addSubcommand(new Export(invocation))
        .addSubcommand(new PurgeColumns(invocation))
        .addSubcommand(new History(invocation))
        .addSubcommand(new BackfillCommand(invocation));
  }

  /** A command that works through the service. */
  private abstract static class SchemaAction implements Action {
    final Invocation invocation;

    SchemaAction(Invocation invocation) {
      this.invocation = invocation;
    }

    abstract int run(SchemaService service);

    @Override
    public int run() {
      Workspace workspace = invocation.workspace();
      Settings settings = workspace.settings();
      try (ConfigStore store = workspace.openStore();
          SchemaService service =
              new SchemaService(
                  settings,
                  store,
                  Launcher.of(settings),
                  invocation.cancelOnSignal(),
                  invocation.console()::log)) {
        return run(service);
      }
    }

    int print(SchemaReply reply) {
      invocation.print(reply, () -> SchemaReport.of(reply));
      return reply.verdict() == SchemaReply.Verdict.OK ? 0 : 1;
    }

    static Caller caller(@Nullable String note) {
      return new Caller(ThisProcess.user(), note);
    }
  }

  @Command(
      name = "validate",
      description = "List what applying the files would change, and what is refused.")
  private static final class Validate extends SchemaAction {
    @Parameters(arity = "1..*", paramLabel = "FILE|DIR", description = TableFiles.HELP)
    List<Path> paths = List.of();

    Validate(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(SchemaService service) {
      return print(service.validate(TableFiles.read(paths)));
    }
  }

  @Command(
      name = "apply",
      description = "Make the tables what the files declare, unless a change is refused.")
  private static final class Apply extends SchemaAction {
    @Parameters(arity = "1..*", paramLabel = "FILE|DIR", description = TableFiles.HELP)
    List<Path> paths = List.of();

    @Option(names = "--note", paramLabel = "TEXT", description = "Recorded with the apply.")
    @Nullable String note;

    Apply(Invocation invocation) {
      super(invocation);
    }

    @Override
    public boolean startsAfresh() {
      return true;
    }

    @Override
    int run(SchemaService service) {
      return print(service.apply(TableFiles.read(paths), caller(note)));
    }
  }

  @Command(name = "export", description = "Print the YAML that declares a table as it is.")
  private static final class Export extends SchemaAction {
    @Parameters(paramLabel = "TABLE", description = "With its catalog, if there are several.")
    String table = "";

    Export(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(SchemaService service) {
      SchemaReport.printYaml(service.export(table), invocation.wantsJson(), invocation.console());
      return 0;
    }
  }

  @Command(name = "purge", description = "Drop the deprecated columns whose grace period is over.")
  private static final class PurgeColumns extends SchemaAction {
    @Parameters(paramLabel = "TABLE", description = "Default: all managed tables.")
    List<String> tables = List.of();

    @Option(
        names = "--grace",
        paramLabel = "DURATION",
        description = "How long a column stays after it was deprecated. Default: 30d.")
    String grace = "30d";

    @Option(names = "--dry-run", description = "Only list the columns.")
    boolean dryRun;

    PurgeColumns(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(SchemaService service) {
      Duration period;
      try {
        period = Durations.parse(grace);
      } catch (IllegalArgumentException e) {
        throw new IceliftException(Fault.USAGE, "--grace '" + grace + "': " + e.getMessage(), e);
      }
      return print(service.purge(tables, period, dryRun ? null : caller(null)));
    }
  }

  @Command(name = "history", description = "Show who applied or purged what, and when.")
  private static final class History extends SchemaAction {
    @Parameters(arity = "0..1", paramLabel = "TABLE", description = "Default: all tables.")
    @Nullable String table;

    @Mixin Limit limit = new Limit();

    History(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(SchemaService service) {
      List<SchemaApplyRow> applies = service.history(table, limit.checked());
      invocation.print(Map.of("applies", applies), () -> SchemaReport.ofHistory(applies));
      return 0;
    }
  }
}
