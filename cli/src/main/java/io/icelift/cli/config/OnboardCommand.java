package io.icelift.cli.config;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.onboard.OnboardRequest;
import io.icelift.authoring.onboard.Onboarding;
import io.icelift.cli.output.SourceReport;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.lake.Catalogs;
import io.icelift.store.ConfigStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "onboard",
    description = "Add a sub-task for each table of a datasource that a main task lacks.")
public final class OnboardCommand extends AuthoringAction {
  @Parameters(paramLabel = "SOURCE_DB", description = "A datasource.")
  String sourceDb = "";

  @Option(
      names = "--main",
      required = true,
      paramLabel = "MAIN",
      description = "The main task. It is created if it is missing.")
  String mainCode = "";

  @Option(
      names = "--into",
      required = true,
      paramLabel = "CATALOG.NAMESPACE",
      description = "Where the targets go, such as iceberg.ods.")
  String into = "";

  @Option(
      names = "--tables",
      split = ",",
      paramLabel = "GLOB",
      description = "Only these tables, such as 'order*'. Default: all, but no views.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--exclude", split = ",", paramLabel = "GLOB", description = "Not these tables.")
  List<String> exclude = new ArrayList<>();

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "The source's database or schema. Default: the connection's own.")
  @Nullable String schema;

  @Option(
      names = "--name",
      paramLabel = "PATTERN",
      description = "The targets' names, with {table} and {db}. Default: {table}.")
  String name = OnboardRequest.SAME_NAME;

  @Mixin Saving saving = new Saving();

  public OnboardCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
    workspace.logIn();
    try (Catalogs catalogs = Catalogs.of(workspace.settings(), workspace.plugins())) {
      Onboarding.Result result =
          new Onboarding(store, editor, catalogs, workspace.settings().timezone())
              .onboard(
                  new OnboardRequest(sourceDb, mainCode, into, schema, tables, exclude, name),
                  saving.signature());
      invocation.print(result, () -> SourceReport.of(result));
      return result.edit().errors().isEmpty() ? 0 : 1;
    }
  }
}
