package io.icelift.dist.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A headless Chromium, driven by the WebDriver protocol. It resolves no host name, so it reaches
 * only 127.0.0.1. Skips the test unless {@code chromium} and {@code chromedriver} are on the PATH.
 */
public final class Browser implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final int WIDTH = 1360;
  private static final int HEIGHT = 800;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process driver;
  private String address;

  public Browser(Path directory) throws IOException {
    String chromium = onPath("chromium");
    Path log = directory.resolve("chromedriver.log");
    driver =
        new ProcessBuilder(onPath("chromedriver"), "--port=0")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      Pattern started = Pattern.compile("successfully on port (\\d+)");
      address =
          "http://127.0.0.1:"
              + await()
                  .atMost(PATIENCE)
                  .until(
                      () -> started.matcher(Files.readString(log)).results().findFirst(),
                      Optional::isPresent)
                  .orElseThrow()
                  .group(1)
              + "/session";
      List<String> flags =
          new ArrayList<>(
              List.of(
                  "--headless",
                  "--disable-gpu",
                  "--disable-quic",
                  "--no-first-run",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--disable-dev-shm-usage",
                  "--no-proxy-server",
                  "--hide-scrollbars",
                  "--lang=en",
                  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                  "--user-data-dir=" + directory.resolve("profile")));
      if (System.getProperty("user.name").equals("root")) {
        flags.add("--no-sandbox");
      }
      Map<String, Object> wanted =
          Map.of(
              "goog:chromeOptions",
              Map.of("binary", chromium, "args", flags),
              "goog:loggingPrefs",
              Map.of("browser", "ALL"));
      address +=
          "/"
              + post("", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                  .get("sessionId")
                  .asText();
      resize(HEIGHT);
    } catch (Throwable e) {
      close();
      throw e;
    }
  }

  public void open(String url) {
    post("/url", Map.of("url", url));
  }

  /** Waits for the element, as all that take a CSS selector do. */
  public void click(String selector) {
    eventually(() -> post(element(selector) + "/click", Map.of()));
  }

  /** Replaces what the field holds, key by key. */
  public void type(String selector, String text) {
    // Control-A, the release of Control, and Delete.
    eventually(
        () -> post(element(selector) + "/value", Map.of("text", "\uE009a\uE000\uE017" + text)));
  }

  /** Waits until the element shows all these texts, and gives all that it shows. */
  public String shows(String selector, String... texts) {
    String[] shown = {""};
    eventually(
        () -> {
          shown[0] =
              script("return document.querySelector(arguments[0])?.innerText ?? null", selector)
                  .textValue();
          assertThat(shown[0]).as(selector).isNotNull();
          Stream.of(texts).forEach(text -> assertThat(shown[0]).contains(text));
        });
    return shown[0];
  }

  public JsonNode script(String code, String... arguments) {
    return post("/execute/sync", Map.of("script", code, "args", arguments));
  }

  /** What the pages' scripts and their security policy have complained of since the last call. */
  public List<String> complaints() {
    List<String> messages = new ArrayList<>();
    for (JsonNode entry : post("/se/log", Map.of("type", "browser"))) {
      if (entry.get("level").asText().equals("SEVERE")
          && !entry.get("source").asText().equals("network")) {
        messages.add(entry.get("message").asText());
      }
    }
    return messages;
  }

  /** Of the whole page, or of the window if a dialog is open. */
  public void screenshot(Path file) throws IOException {
    resize(
        Math.max(
            HEIGHT,
            script(
                    "return document.querySelector('dialog') ? 0 : document.documentElement.scrollHeight")
                .asInt()));
    Files.createDirectories(file.getParent());
    Files.write(
        file,
        Base64.getDecoder()
            .decode(devTools("Page.captureScreenshot", Map.of()).get("data").asText()));
    resize(HEIGHT);
  }

  @Override
  public void close() {
    List<ProcessHandle> browser = driver.descendants().toList();
    driver.destroyForcibly();
    browser.forEach(ProcessHandle::destroyForcibly);
    // Or it would still write to its profile while that is deleted.
    browser.forEach(
        process -> process.onExit().completeOnTimeout(process, 1, TimeUnit.SECONDS).join());
  }

  private void resize(int height) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", WIDTH, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  private JsonNode devTools(String command, Map<String, Object> parameters) {
    return post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  private void eventually(Runnable step) {
    try {
      await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(200))
          .atMost(PATIENCE)
          .untilAsserted(step::run);
    } catch (RuntimeException e) {
      throw new AssertionError(
          e.getMessage()
              + "\nThe page shows:\n"
              + script("return document.body.innerText").asText()
              + "\n"
              + complaints(),
          e);
    }
  }

  private String element(String selector) {
    return "/element/"
        + post("/element", Map.of("using", "css selector", "value", selector))
            .elements()
            .next()
            .asText();
  }

  private JsonNode post(String path, Map<String, ?> body) {
    try {
      HttpResponse<String> reply =
          client
              .sendAsync(
                  HttpRequest.newBuilder(URI.create(address + path))
                      .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
                      .build(),
                  HttpResponse.BodyHandlers.ofString())
              .join();
      JsonNode value = JSON.readTree(reply.body()).get("value");
      assertThat(reply.statusCode()).as(value.path("message").asText()).isEqualTo(200);
      return value;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .findFirst()
        .map(Path::toString)
        .orElseGet(() -> abort(program + " is not on the PATH"));
  }
}
