package io.icelift.cli.config;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of every command that overwrites a task's rows. */
final class ExpectedVersion {
  @Option(
      names = "--expect-version",
      paramLabel = "N",
      description = "Refuse unless the task is at this version.")
  @Nullable Long version;
}
