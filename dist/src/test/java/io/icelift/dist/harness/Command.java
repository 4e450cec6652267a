package io.icelift.dist.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command line, with its directory and what it adds to the environment. */
public record Command(Path directory, List<String> words, Map<String, String> environment) {
  public Command {
    words = List.copyOf(words);
    environment = Map.copyOf(environment);
  }

  public static Command of(Path directory, Object program) {
    return new Command(directory, List.of(program.toString()), Map.of());
  }

  public Command with(Object... arguments) {
    return new Command(
        directory,
        Stream.concat(words.stream(), Stream.of(arguments).map(Object::toString)).toList(),
        environment);
  }

  public Command withVariable(String name, Object value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(name, value.toString());
    return new Command(directory, words, more);
  }

  public Running start() throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(words).directory(directory.toFile());
    // A developer's own settings must not steer a test.
    builder.environment().keySet().removeIf(name -> name.matches("(ICELIFT|SPARK|HADOOP|YARN)_.*"));
    builder.environment().put("ICELIFT_CLASS_CACHE", "off");
    builder.environment().put("SPARK_SUBMIT_OPTS", JavaOptions.QUICK);
    if (!environment.containsKey("ICELIFT_JAVA_OPTS")) {
      builder.environment().put("ICELIFT_JAVA_OPTS", JavaOptions.of(Artifacts.launcher()));
    }
    builder.environment().putAll(environment);
    return new Running(builder);
  }

  public Outcome run() throws IOException, InterruptedException {
    try (Running running = start()) {
      return running.await();
    }
  }
}
