package io.icelift.server.launch;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A run to be launched.
 *
 * @param name what logs and errors call it
 * @param arguments go on a command line, so they hold no secret
 * @param sparkConf wins over the settings' {@code spark.conf}
 * @param timeout after which the process is stopped
 */
public record Launch(
    String name,
    Program program,
    List<String> arguments,
    Map<String, String> sparkConf,
    Duration timeout) {
  public Launch {
    arguments = List.copyOf(arguments);
    sparkConf = Map.copyOf(sparkConf);
  }

  /** A whole main task, after any run that holds it now. */
  public static Launch ofTask(String mainCode, Map<String, String> sparkConf, Duration timeout) {
    return new Launch(mainCode, Program.RUN, List.of("--wait", "--", mainCode), sparkConf, timeout);
  }
}
