package io.icelift.server.launch;

import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/**
 * A run to be launched.
 *
 * @param name what logs and errors call it
 * @param arguments may go on a command line, so they hold no secret
 * @param sparkConf wins over the settings' {@code spark.conf}
 * @param timeout after which the process is stopped
 */
public record Launch(
    String name,
    Program program,
    List<String> arguments,
    Map<String, String> sparkConf,
    Duration timeout) {
  static final Duration NO_LIMIT = Duration.ofDays(36_500);

  public Launch {
    arguments = List.copyOf(arguments);
    sparkConf = Map.copyOf(sparkConf);
  }

  /** A whole main task, for the firing of its schedule. */
  public static Launch ofFiring(String mainCode, LocalDate bizDate, Duration timeout) {
    List<String> arguments = List.of("--wait", "--biz-date=" + bizDate, "--", mainCode);
    return new Launch(mainCode, Program.RUN, arguments, Map.of(), timeout);
  }

  /** What {@code icelift run} was asked to do, for as long as that takes. */
  public static Launch ofCommand(String mainCode, List<String> arguments) {
    return new Launch(mainCode, Program.RUN, arguments, Map.of(), NO_LIMIT);
  }

  /** A whole main task, after any run that holds it now. */
  public static Launch ofTask(String mainCode, Map<String, String> sparkConf, Duration timeout) {
    return new Launch(mainCode, Program.RUN, List.of("--wait", "--", mainCode), sparkConf, timeout);
  }
}
