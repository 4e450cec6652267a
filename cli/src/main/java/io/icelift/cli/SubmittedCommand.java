package io.icelift.cli;

import io.icelift.cli.output.Console;
import java.util.function.Function;

/** Runs a command as the whole of a spark-submit application. */
final class SubmittedCommand {
  private SubmittedCommand() {}

  static void run(Function<Invocation, Action> command, String[] arguments) {
    Invocation invocation = new Invocation(Host.SPARK_SUBMIT, Console.takeOverStandardStreams());
    int status =
        invocation.execute(
            invocation
                .commandLine(command.apply(invocation))
                .setCommandName("spark-submit icelift-app.jar"),
            arguments);
    // YARN takes an exit of the driver for a crash, whatever its status.
    if (!new Submission(System.getProperties()).isYarnCluster()) {
      System.exit(status);
    }
    if (status != 0) {
      throw new IllegalStateException(
          "Icelift ended with exit status " + status + ". The driver's output says why.");
    }
  }
}
