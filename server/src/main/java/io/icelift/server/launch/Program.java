package io.icelift.server.launch;

import java.util.List;

/**
 * A command that a child process can carry out. It takes {@code --config} and {@code --json}.
 *
 * @param mainClass its entry under spark-submit
 * @param command its words after {@code bin/icelift}
 */
public record Program(String mainClass, List<String> command) {
  static final Program RUN = new Program("io.icelift.cli.SparkSubmitMain", List.of("run"));
  static final Program CHECK =
      new Program("io.icelift.cli.CheckRowsCommand", List.of("watch", "check-rows"));
  static final Program KILL = new Program(YarnKill.class.getName(), List.of());

  public Program {
    command = List.copyOf(command);
  }
}
