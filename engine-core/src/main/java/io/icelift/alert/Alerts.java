package io.icelift.alert;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.icelift.error.Excerpts;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.run.RunResult;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Posts failures and warnings to the webhook, if there is one. Trouble with it is only ever a
 * warning.
 */
public final class Alerts {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int LONGEST_MESSAGE = 3000;

  /** What happened. */
  public enum Event {
    RUN_FAILED("a run failed"),
    RUN_WARNED("a run succeeded with warnings"),
    SUBMISSION_FAILED("a submission failed"),
    FILE_REFUSED("a file was refused");

    private final String phrase;

    Event(String phrase) {
      this.phrase = phrase;
    }
  }

  private final @Nullable URI webhook;

  public Alerts(@Nullable URI webhook) {
    this.webhook = webhook;
  }

  /** Does a run, and posts its failure or its warnings. That another run holds the task is none. */
  public RunResult reporting(String mainCode, Supplier<RunResult> run) {
    RunResult result;
    try {
      result = run.get();
    } catch (RuntimeException | Error e) {
      if (!(e instanceof IceliftException expected)) {
        send(Event.RUN_FAILED, mainCode, null, e.toString());
      } else if (expected.fault() != Fault.BUSY) {
        send(Event.RUN_FAILED, mainCode, null, expected.getMessage());
      }
      throw e;
    }
    String warnings =
        result.subTasks().stream()
            .flatMap(
                sub ->
                    sub.warnings().stream().map(warning -> "\n" + sub.subCode() + ": " + warning))
            .collect(joining());
    if (result.exitStatus() != 0) {
      send(Event.RUN_FAILED, result.mainCode(), result.runId(), result.explanation() + warnings);
    } else if (!warnings.isEmpty()) {
      send(Event.RUN_WARNED, result.mainCode(), result.runId(), warnings.strip());
    }
    return result;
  }

  public void send(Event event, String mainCode, @Nullable String runId, String message) {
    if (webhook == null) {
      return;
    }
    String masked = Secrets.redact(message);
    String shown = Excerpts.cut(masked, LONGEST_MESSAGE);
    String json =
        JsonNodeFactory.instance
            .objectNode()
            .put("event", event.name().toLowerCase(Locale.ROOT))
            .put("main_code", mainCode)
            .put("run_id", runId)
            .put("time", Instant.now().toString())
            .put("message", shown)
            .put("text", "Icelift, %s: %s. %s".formatted(mainCode, event.phrase, shown))
            .toString();
    try {
      post(webhook, json);
    } catch (IOException e) {
      LoggerFactory.getLogger(Alerts.class)
          .warn(
              "The alert did not get through ({}). Check alerts.webhook in the settings.",
              Secrets.redact(e.toString()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void post(URI webhook, String json) throws IOException, InterruptedException {
    HttpResponse<InputStream> response =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .build()
            .send(
                HttpRequest.newBuilder(webhook)
                    .timeout(PATIENCE)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(json))
                    .build(),
                // The time-out does not cover a body, so none is waited for.
                HttpResponse.BodyHandlers.ofInputStream());
    response.body().close();
    if (response.statusCode() / 100 != 2) {
      throw new IOException("HTTP status " + response.statusCode());
    }
  }
}
