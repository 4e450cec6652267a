package io.icelift.server.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Secrets;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A child process, followed to its end. */
final class Child {
  // A run gives up its own clean-up after 30 s.
  private static final Duration GRACE = Duration.ofSeconds(35);
  private static final Duration LAST_OUTPUT = Duration.ofSeconds(2);
  private static final int LINES_KEPT = 8;
  private static final Pattern SPARKS_CHATTER = Pattern.compile("[\\d/]+ [\\d:]+ INFO ");

  /**
   * How it ended.
   *
   * @param result its last line of JSON on standard output
   * @param lastWords the end of its standard error, without stack frames and Spark's INFO lines
   */
  record Exit(int status, boolean timedOut, @Nullable String result, String lastWords) {}

  private final Process process;
  private final Deque<String> lastLines = new ArrayDeque<>();
  private volatile @Nullable String result;

  private Child(Process process) {
    this.process = process;
  }

  /** Waits for the process, and stops it on cancellation or after the time-out. */
  static Exit await(
      Process process, Duration timeout, Cancellation cancellation, Consumer<String> log)
      throws IOException, InterruptedException {
    Child child = new Child(process);
    process.getOutputStream().close();
    List<Thread> readers =
        List.of(
            read(process.inputReader(UTF_8), child::keepResult),
            read(process.errorReader(UTF_8), line -> log.accept(child.kept(Secrets.redact(line)))));
    try (Cancellation.Registration unused = cancellation.onCancel(child::stop)) {
      boolean timedOut = !process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (timedOut) {
        child.stop();
      }
      int status = process.waitFor();
      for (Thread reader : readers) {
        // A process that it left behind may hold the pipe open.
        reader.join(LAST_OUTPUT.toMillis());
      }
      return new Exit(status, timedOut, child.result, child.lastWords());
    } catch (InterruptedException e) {
      child.stop();
      throw e;
    }
  }

  /** By its handle: {@link Process#destroy} would close the pipes before the run has reported. */
  private void stop() {
    ProcessHandle handle = process.toHandle();
    handle.destroy();
    CompletableFuture.delayedExecutor(GRACE.toSeconds(), TimeUnit.SECONDS, Runnable::run)
        .execute(
            () -> {
              if (process.isAlive()) {
                handle.descendants().forEach(ProcessHandle::destroyForcibly);
                handle.destroyForcibly();
              }
            });
  }

  private void keepResult(String line) {
    if (line.startsWith("{")) {
      result = line;
    }
  }

  private synchronized String kept(String line) {
    if (!line.isBlank() && !line.startsWith("\t") && !SPARKS_CHATTER.matcher(line).lookingAt()) {
      lastLines.add(line);
      if (lastLines.size() > LINES_KEPT) {
        lastLines.remove();
      }
    }
    return line;
  }

  private synchronized String lastWords() {
    return String.join("\n", lastLines);
  }

  private static Thread read(BufferedReader stream, Consumer<String> reader) {
    return Threads.start(
        "icelift-child-output",
        () -> {
          try (stream) {
            for (String line = stream.readLine(); line != null; line = stream.readLine()) {
              reader.accept(line);
            }
          } catch (IOException closed) {
            // The exit status still tells how it ended.
          }
        });
  }
}
