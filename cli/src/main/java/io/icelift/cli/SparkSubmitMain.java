package io.icelift.cli;

import io.icelift.cli.output.Console;

/** The main class of the app jar: {@code icelift run}, inside spark-submit. */
public final class SparkSubmitMain {
  private SparkSubmitMain() {}

  public static void main(String[] arguments) {
    Invocation invocation = new Invocation(Host.SPARK_SUBMIT, Console.takeOverStandardStreams());
    int status =
        invocation.execute(
            invocation
                .commandLine(new RunCommand(invocation))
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
