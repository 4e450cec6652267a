package io.icelift.cli.wiring;

import io.icelift.cli.output.Console;
import io.icelift.settings.Handover;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Runs a command as the whole of a spark-submit application. */
public final class SubmittedCommand {
  private SubmittedCommand() {}

  public static void run(Function<Invocation, Action> command, String[] arguments) {
    Invocation invocation = new Invocation(Host.SPARK_SUBMIT, Console.takeOverStandardStreams());
    Submission submission = new Submission(System.getProperties());
    submission.yarnApplication().ifPresent(invocation.console()::adopt);
    List<String> all = new ArrayList<>(List.of(arguments));
    if (submission.isCluster()) {
      all.addAll(Handover.receive(Path.of("")));
    }
    int status =
        invocation.execute(
            invocation
                .commandLine(command.apply(invocation))
                .setCommandName("spark-submit icelift-app.jar"),
            all.toArray(String[]::new));
    // YARN takes an exit of the driver for a crash, whatever its status.
    if (!submission.isYarnCluster()) {
      System.exit(status);
    }
    if (status != 0) {
      // This becomes the application's diagnostics, which spark-submit prints.
      throw new IllegalStateException(
          "Icelift ended with exit status " + status + ". " + invocation.failure());
    }
  }
}
