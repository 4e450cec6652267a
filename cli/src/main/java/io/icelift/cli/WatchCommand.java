package io.icelift.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "watch", description = "Turn sql.yaml files into config rows, and run them.")
final class WatchCommand {
  static CommandLine of(Invocation invocation) {
    return new CommandLine(new WatchCommand());
  }
}
