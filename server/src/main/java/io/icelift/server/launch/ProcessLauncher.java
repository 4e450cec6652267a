package io.icelift.server.launch;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import io.icelift.store.Submissions;
import io.icelift.store.TaskRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.fs.FileUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Launches child processes, and reads the JSON that they print. */
final class ProcessLauncher implements Launcher {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessLauncher.class);
  private static final Duration LONGEST_CHECK = Duration.ofMinutes(10);
  private static final Duration LONGEST_KILL = Duration.ofMinutes(1);
  private static final String UPLOADED = "Submitted application application_";
  private static final String APP_NAME = "spark.app.name";
  private static final ObjectMapper JSON =
      JsonMapper.builder().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build();

  private interface Work<T> {
    T in(Path scratch) throws IOException, InterruptedException;
  }

  private final Hosts hosts;

  ProcessLauncher(Settings settings, Installation installation) {
    this(new Hosts(settings, installation, settings.spark().home()));
  }

  private ProcessLauncher(Hosts hosts) {
    this.hosts = hosts;
  }

  /** One that starts {@code bin/icelift}, whatever Spark the settings name. */
  ProcessLauncher withoutSparkSubmit() {
    return new ProcessLauncher(new Hosts(hosts.settings(), hosts.installation(), null));
  }

  @Override
  public RunOutcome run(Launch launch, Cancellation cancellation) {
    return run(launch, cancellation, line -> {});
  }

  @Override
  public RunOutcome run(Launch launch, Cancellation cancellation, Consumer<String> log) {
    String key = UUID.randomUUID().toString();
    Child.Exit exit =
        hosts.isCluster()
            ? submit(launch, key, Set.of(), cancellation, log)
            : start(launch, launch.sparkConf(), Set.of(), cancellation, log);
    boolean stopped = exit.timedOut() || cancellation.reason().isPresent();
    String remains = stopped ? kill(launch.name(), key) : "";
    JsonNode result = result(exit);
    boolean succeeded = exit.status() == 0;
    return new RunOutcome(
        succeeded,
        result.path("run_id").textValue(),
        succeeded ? result.path("message").textValue() : failure(exit, launch.timeout()) + remains,
        result.has("status") || result.has("error"));
  }

  @Override
  public RowProblems check(TaskRows rows, Cancellation cancellation) {
    Child.Exit exit =
        withRows(
            Program.CHECK, rows, file -> List.of(file.toString()), LONGEST_CHECK, cancellation);
    String failed = "The rows of " + rows.main().mainCode() + " could not be checked. ";
    if (exit.status() != 0 || !result(exit).has("of_sub_tasks")) {
      throw new ScheduleProcessingException(failed + failure(exit, LONGEST_CHECK), null);
    }
    try {
      return JSON.treeToValue(result(exit), RowProblems.class);
    } catch (JsonProcessingException e) {
      throw new ScheduleProcessingException(failed + e.getOriginalMessage(), e);
    }
  }

  /** Runs a program on this machine, with arguments that name a file of these rows. */
  Child.Exit withRows(
      Program program,
      TaskRows rows,
      Function<Path, List<String>> arguments,
      Duration timeout,
      Cancellation cancellation) {
    String mainCode = rows.main().mainCode();
    return withScratch(
        mainCode,
        cancellation,
        scratch -> {
          Path file = scratch.resolve("rows.json");
          RowsFile.write(rows, file);
          Child.Exit exit =
              Child.await(
                  hosts.start(program, arguments.apply(file), Hosts.LOCAL, Set.of(), scratch),
                  timeout,
                  cancellation,
                  line -> LOG.debug("{} | {}", mainCode, line));
          cancellation.check();
          return exit;
        });
  }

  /** Runs the process under a key, by which its driver and {@link #kill} know the submission. */
  Child.Exit submit(
      Launch launch,
      String key,
      Set<String> references,
      Cancellation cancellation,
      Consumer<String> lines) {
    Map<String, String> conf = new HashMap<>(launch.sparkConf());
    conf.put(Submissions.KEY_PROPERTY, key);
    // YARN takes the name before the driver can set one.
    if (!hosts.settings().spark().conf().containsKey(APP_NAME)) {
      conf.putIfAbsent(APP_NAME, "icelift " + launch.name());
    }
    return start(launch, conf, references, cancellation, lines);
  }

  /** Kills what a submission has left in YARN. Gives nothing, or a line on why that failed. */
  String kill(String name, String key) {
    try {
      if (!hosts.isYarnCluster()) {
        return "";
      }
      Launch kill = new Launch(name, Program.KILL, List.of(), Hosts.LOCAL, LONGEST_KILL);
      Child.Exit exit = submit(kill, key, Set.of(), new Cancellation(), line -> {});
      return exit.status() == 0 ? "" : notKilled(key, failure(exit, LONGEST_KILL));
    } catch (IOException | IceliftException e) {
      return notKilled(key, String.valueOf(e.getMessage()));
    }
  }

  static String timedOut(Duration timeout) {
    return "It was stopped at its time limit of " + timeout.toSeconds() + " s.";
  }

  private static String notKilled(String key, String cause) {
    return "\nIts YARN application, tagged %s, may still be there. Kill it by hand, as this attempt failed: %s"
        .formatted(YarnKill.tagOf(key), cause);
  }

  private Child.Exit start(
      Launch launch,
      Map<String, String> conf,
      Set<String> references,
      Cancellation cancellation,
      Consumer<String> lines) {
    return withScratch(
        launch.name(),
        cancellation,
        scratch ->
            Child.await(
                hosts.start(launch.program(), launch.arguments(), conf, references, scratch),
                launch.timeout(),
                cancellation,
                line -> {
                  if (line.contains(UPLOADED)) {
                    // Now, as a scheduler's SIGKILL would leave the secrets lying there.
                    FileUtil.fullyDeleteContents(scratch.toFile());
                  }
                  LOG.info("{} | {}", launch.name(), line);
                  lines.accept(line);
                }));
  }

  private static <T> T withScratch(String name, Cancellation cancellation, Work<T> work) {
    cancellation.check();
    try {
      // Only its owner can enter it.
      Path scratch = Files.createTempDirectory("icelift-launch");
      try {
        return work.in(scratch);
      } finally {
        FileUtil.fullyDelete(scratch.toFile());
      }
    } catch (IOException e) {
      throw new ScheduleProcessingException(
          "Cannot start a process for %s (%s). Check spark.home in the settings."
              .formatted(name, e.getMessage()),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IceliftException(Fault.CANCELLED, "Interrupted while " + name + " ran.", e);
    }
  }

  private static JsonNode result(Child.Exit exit) {
    try {
      return exit.result() == null ? MissingNode.getInstance() : JSON.readTree(exit.result());
    } catch (JsonProcessingException cutShort) {
      return MissingNode.getInstance();
    }
  }

  static String failure(Child.Exit exit, Duration timeout) {
    if (exit.timedOut()) {
      return timedOut(timeout);
    }
    JsonNode result = result(exit);
    if (result.has("error")) {
      return result.path("error").path("message").asText();
    }
    if (!result.has("status")) {
      return "Its process ended with status " + exit.status() + " after:\n" + exit.lastWords();
    }
    StringBuilder message = new StringBuilder(result.path("message").asText());
    for (JsonNode sub : result.path("sub_tasks")) {
      if (sub.path("status").asText().equals("failed")) {
        message.append("\n" + sub.path("sub_code").asText() + ": " + sub.path("error").asText());
      }
    }
    return message.toString();
  }
}
