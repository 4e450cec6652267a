package io.icelift.cli.wiring;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import picocli.CommandLine.Option;

/** The option of every command that lists a history. */
public final class Limit {
  @Option(names = "--limit", paramLabel = "N", description = "List the latest N. Default: 20.")
  int most = 20;

  public int checked() {
    if (most < 1) {
      throw new IceliftException(
          Fault.USAGE, "--limit " + most + " lists nothing. Give 1 or more.");
    }
    return most;
  }
}
