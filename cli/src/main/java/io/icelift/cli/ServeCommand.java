package io.icelift.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "serve", description = "Serve the HTTP API, and watch.")
final class ServeCommand {
  static CommandLine of(Invocation invocation) {
    return new CommandLine(new ServeCommand());
  }
}
