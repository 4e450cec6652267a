package io.icelift.cli;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import picocli.CommandLine.Option;

/** The option of every command that lists a history. */
final class Limit {
  @Option(names = "--limit", paramLabel = "N", description = "List the latest N. Default: 20.")
  int most = 20;

  int checked() {
    if (most < 1) {
      throw new IceliftException(
          Fault.USAGE, "--limit " + most + " lists nothing. Give 1 or more.");
    }
    return most;
  }
}
