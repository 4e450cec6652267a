package io.icelift.dist.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A started command. Closing it leaves no process behind. */
public final class Running implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Path stdout = Files.createTempFile("icelift", ".stdout");
  private final Path stderr = Files.createTempFile("icelift", ".stderr");
  private final long startNanos = System.nanoTime();
  private final Process process;

  Running(ProcessBuilder builder) throws IOException {
    process = builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start();
    process.getOutputStream().close();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Waits until standard error has one of these texts, or the process has ended. */
  public void awaitError(String... texts) throws IOException, InterruptedException {
    while (process.isAlive() && Stream.of(texts).noneMatch(Files.readString(stderr)::contains)) {
      pause();
    }
  }

  /** Waits for the line of JSON that a command which stays up prints once it is ready. */
  public JsonNode awaitJson() throws IOException, InterruptedException {
    while (!Files.readString(stdout).endsWith("\n")) {
      if (!process.isAlive()) {
        throw new AssertionError("It ended: " + Files.readString(stderr));
      }
      pause();
    }
    return new ObjectMapper().readTree(stdout.toFile());
  }

  /** Sends SIGTERM to the process that was started, and to no other. */
  public Outcome terminate() throws IOException, InterruptedException {
    process.destroy();
    return await();
  }

  /** Sends SIGKILL to the whole process tree, as a scheduler does. */
  public Outcome kill() throws IOException, InterruptedException {
    killTree();
    return await();
  }

  public Outcome await() throws IOException, InterruptedException {
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw new AssertionError("Still running after " + PATIENCE + ": " + Files.readString(stderr));
    }
    Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
    return new Outcome(
        process.exitValue(), Files.readString(stdout), Files.readString(stderr), elapsed);
  }

  @Override
  public void close() throws IOException {
    if (process.isAlive()) {
      killTree();
    }
    Files.delete(stdout);
    Files.delete(stderr);
  }

  private void pause() throws IOException, InterruptedException {
    if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
      throw new AssertionError("Still waiting after " + PATIENCE + ": " + Files.readString(stderr));
    }
    Thread.sleep(10);
  }

  private void killTree() {
    var descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
