package io.icelift.cli.config;

import static java.util.Objects.requireNonNullElse;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.EditResult;
import io.icelift.authoring.onboard.DatasourceService;
import io.icelift.cli.output.SourceReport;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.SecretReferences;
import io.icelift.config.TextFiles;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.store.ConfigStore;
import io.icelift.store.RowSecrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "datasource",
    description = "Add, list or test the databases that tasks read.",
    synopsisSubcommandLabel = "COMMAND")
public final class DatasourceCommand {
  private DatasourceCommand() {}

  public static CommandLine of(Invocation invocation) {
    return new CommandLine(new DatasourceCommand())
        .addSubcommand(new Add(invocation))
        .addSubcommand(new ListAll(invocation))
        .addSubcommand(new Connect(invocation));
  }

  private static DatasourceService service(
      Workspace workspace, ConfigStore store, ConfigEditor editor) {
    return new DatasourceService(store, editor, workspace.settings().timezone());
  }

  @Command(name = "add", description = "Connect to a database, and save it as a datasource.")
  private static final class Add extends AuthoringAction {
    private static final int LONGEST_PASSWORD = 1 << 16;

    @Parameters(paramLabel = "NAME", description = "What source_db calls it.")
    String name = "";

    @Option(
        names = "--url",
        required = true,
        paramLabel = "JDBC_URL",
        description = "Such as jdbc:mysql://host:3306/db.")
    String url = "";

    @Option(
        names = {"--user", "--username"},
        paramLabel = "USER",
        description = "The user to connect as.")
    @Nullable String user;

    @Option(
        names = "--password-env",
        paramLabel = "VARIABLE",
        description = "Read the password from this variable, wherever a task runs.")
    @Nullable String passwordVariable;

    @Option(
        names = "--password-file",
        paramLabel = "FILE",
        description = "Read the password from this file, wherever a task runs.")
    @Nullable Path passwordFile;

    @Option(
        names = "--password-stdin",
        description = "Read the password now, and keep it in the config database.")
    boolean passwordFromInput;

    // Known only so that it is refused without being shown.
    @Option(
        names = {"-p", "--password"},
        arity = "0..1",
        hidden = true)
    @Nullable String typedPassword;

    @Option(
        names = "--max-connections",
        paramLabel = "N",
        description = "The most that a run opens. Default: 8.")
    @Nullable String maxConnections;

    @Option(
        names = "--options",
        paramLabel = "YAML",
        description = "The row's options, such as '{read_timeout: 30m}'.")
    @Nullable String options;

    @Option(names = "--replace", description = "Overwrite a datasource of this name.")
    boolean replaces;

    @Option(names = "--no-test", description = "Save it without connecting.")
    boolean untested;

    @Mixin Saving saving = new Saving();

    Add(Invocation invocation) {
      super(invocation);
    }

    @Override
    public boolean startsAfresh() {
      return true;
    }

    @Override
    int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
      DatasourceRow row = row();
      DatasourceService service = service(workspace, store, editor);
      EditResult preview = service.add(row, replaces, null);
      if (!preview.errors().isEmpty()) {
        return print(preview);
      }
      if (!untested) {
        DatasourceService.Probe probe = service.test(row);
        if (probe.error() != null) {
          throw new IceliftException(
              Fault.EXTERNAL,
              probe.error() + " Nothing was saved. To save it all the same, add --no-test.");
        }
        invocation.console().log(SourceReport.of(probe));
      }
      return print(service.add(row, replaces, saving.signature()));
    }

    private DatasourceRow row() {
      DatasourceRow typed =
          new DatasourceRow(
              Cells.trim(name),
              Cells.trim(url),
              user,
              null,
              requireNonNullElse(
                  maxConnections, ConfigTable.DATASOURCE.defaults().get("max_connections")),
              options);
      if (typedPassword != null || !RowSecrets.mask(ConfigTable.DATASOURCE, typed).equals(typed)) {
        throw new IceliftException(
            Fault.USAGE,
            "A secret on a command line shows in the process list and the shell's history. Use --password-env, --password-file or --password-stdin, and ${env:NAME} within --url or --options.");
      }
      return ConfigTable.DATASOURCE.with(typed, "password", password());
    }

    private @Nullable String password() {
      if (Stream.of(passwordVariable != null, passwordFile != null, passwordFromInput)
              .filter(given -> given)
              .count()
          > 1) {
        throw new IceliftException(
            Fault.USAGE, "Give only one of --password-env, --password-file and --password-stdin.");
      }
      if (passwordVariable != null) {
        // With $NAME for NAME the shell has put the password itself here, and it must not be shown.
        if (!passwordVariable.matches("[A-Za-z_]\\w*")
            || (System.getenv(passwordVariable) == null
                && System.getenv().containsValue(passwordVariable))) {
          throw new IceliftException(
              Fault.USAGE, "--password-env takes the name of a variable, without a $ before it.");
        }
        return "${env:" + passwordVariable + "}";
      }
      if (passwordFile != null) {
        return "${file:" + passwordFile.toAbsolutePath().normalize() + "}";
      }
      return passwordFromInput ? readPassword() : null;
    }

    /** Unseen on a terminal. */
    @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
    private static String readPassword() {
      try {
        java.io.Console terminal = System.console();
        String password =
            terminal != null
                ? new String(requireNonNullElse(terminal.readPassword("Password: "), new char[0]))
                : SecretReferences.withoutLineEnd(
                    TextFiles.decode("The password", System.in.readNBytes(LONGEST_PASSWORD)));
        if (password.isEmpty()) {
          throw new IceliftException(
              Fault.USAGE,
              "--password-stdin read nothing. Pipe the password in, or leave the option out.");
        }
        Secrets.register(password);
        return password;
      } catch (IllegalArgumentException e) {
        throw new IceliftException(Fault.USAGE, String.valueOf(e.getMessage()), e);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Command(name = "list", description = "List the datasources, without their secrets.")
  private static final class ListAll extends AuthoringAction {
    ListAll(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
      List<DatasourceRow> rows = service(workspace, store, editor).list();
      invocation.print(Map.of("datasources", rows), () -> SourceReport.ofDatasources(rows));
      return 0;
    }
  }

  @Command(name = "test", description = "Connect to datasources, as a run would.")
  private static final class Connect extends AuthoringAction {
    @Parameters(paramLabel = "NAME", description = "Default: all.")
    List<String> names = new ArrayList<>();

    Connect(Invocation invocation) {
      super(invocation);
    }

    @Override
    int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
      List<DatasourceService.Probe> probes = service(workspace, store, editor).test(names);
      invocation.print(Map.of("datasources", probes), () -> SourceReport.ofProbes(probes));
      return probes.stream().allMatch(probe -> probe.error() == null) ? 0 : 1;
    }
  }
}
