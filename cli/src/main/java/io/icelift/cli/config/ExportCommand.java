package io.icelift.cli.config;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.files.ConfigExport;
import io.icelift.authoring.files.Format;
import io.icelift.cli.output.ConfigReport;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.ConfigTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Write config rows as YAML, CSV or xlsx, with their secrets masked.")
final class ExportCommand extends AuthoringAction {
  @Parameters(paramLabel = "MAIN", description = "Default: all main tasks.")
  List<String> mainCodes = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Default: standard output.")
  @Nullable Path output;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "yaml, csv or xlsx. Default: by the file's name, else yaml.")
  @Nullable Format format;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "For CSV, which holds one: sub, main or datasource. Default: sub.")
  @Nullable String table;

  @Option(
      names = "--semicolons",
      description = "For CSV, where Excel expects those rather than commas.")
  boolean semicolons;

  @Option(names = "--no-datasources", description = "Leave the datasources out.")
  boolean withoutDatasources;

  ExportCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
    record Written(String file, Map<String, Long> versions) {}

    Format chosen = format();
    char separator = semicolons ? ';' : String.valueOf(output).endsWith(".tsv") ? '\t' : ',';
    ConfigExport.Result result =
        new ConfigExport(store)
            .export(
                new ConfigExport.Request(
                    mainCodes, chosen, !withoutDatasources, table(), separator));
    if (output == null) {
      ConfigReport.printFile(invocation.console(), result, invocation.wantsJson());
      return 0;
    }
    try {
      Files.write(output, result.content());
    } catch (IOException e) {
      throw new IceliftException(
          Fault.USAGE,
          "Cannot write " + output + " (" + e + "). Check its directory and permissions.",
          e);
    }
    Written written = new Written(output.toString(), result.versions());
    invocation.print(written, () -> ConfigReport.ofExport(written.file(), written.versions()));
    return 0;
  }

  private Format format() {
    Format chosen =
        format != null
            ? format
            : output == null
                ? Format.YAML
                : Format.ofName(output.toString())
                    .filter(named -> !String.valueOf(output).matches("(?is).*\\.(?:json|xlsm)"))
                    .orElseThrow(
                        () ->
                            new IceliftException(
                                Fault.USAGE,
                                output
                                    + " does not end in .yaml, .csv or .xlsx. Rename it, or give --format."));
    if (chosen == Format.XLSX && output == null) {
      throw new IceliftException(Fault.USAGE, "A workbook is not text. Name a file with --output.");
    }
    if (chosen != Format.CSV && (table != null || semicolons)) {
      throw new IceliftException(
          Fault.USAGE,
          "--table and --semicolons are for CSV only. Leave them out, or give --format csv.");
    }
    return chosen;
  }

  private ConfigTable<?> table() {
    return switch (Codes.fold(table).replaceFirst("^t_etl_v2_", "")) {
      case "", "sub" -> ConfigTable.SUB;
      case "main" -> ConfigTable.MAIN;
      case "datasource" -> ConfigTable.DATASOURCE;
      default ->
          throw new IceliftException(
              Fault.USAGE,
              "--table '" + table + "' is none of sub, main and datasource. Choose one.");
    };
  }
}
