package io.icelift.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Keep tables as YAML files declare them.")
final class SchemaCommand {
  static CommandLine of(Invocation invocation) {
    return new CommandLine(new SchemaCommand());
  }
}
