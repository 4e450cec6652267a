package io.icelift.console.action;

import io.icelift.config.Cells;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.RunOutcome;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.Activity;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.javalin.http.NotFoundResponse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts runs as child processes, and remembers the latest with their logs. */
public final class Launches {
  private static final Logger LOG = LoggerFactory.getLogger(Launches.class);
  private static final int MOST_AT_ONCE = 4;
  private static final int MOST_REMEMBERED = 100;
  private static final int MOST_LINES = 1000;
  private static final int LONGEST_LINE = 1000;

  /** As {@code icelift run} takes them. Each parameter is KEY=VALUE. */
  public record Request(
      String main,
      List<String> subs,
      @Nullable String bizDate,
      List<String> params,
      boolean resume,
      boolean fullRefresh) {}

  /**
   * A process that was started.
   *
   * @param runId null until it has begun its run, and if it never does
   * @param message why it failed, or had nothing to do
   * @param log its latest lines
   */
  public record State(
      String id,
      String mainCode,
      boolean ended,
      boolean succeeded,
      @Nullable String runId,
      @Nullable String message,
      List<String> log) {}

  private final ConfigStore store;
  private final Launcher launcher;
  private final Cancellation stop;
  private final Deque<Started> started = new ArrayDeque<>();

  public Launches(ConfigStore store, Launcher launcher, Cancellation stop) {
    this.store = store;
    this.launcher = launcher;
    this.stop = stop;
  }

  /** Returns at once. */
  public synchronized State start(Token caller, Request request) {
    String code = Cells.trim(store.read(request.main()).main().mainCode());
    Optional<RunRow> last = latestRun(code);
    List<Started> live = started.stream().filter(it -> !it.outcome.isDone()).toList();
    if (last.filter(run -> run.status() == Status.RUNNING).isPresent()
        || live.stream().anyMatch(it -> it.mainCode.equals(code))) {
      throw new IceliftException(Fault.BUSY, code + " is running. Let it finish, or cancel it.");
    }
    if (live.size() >= MOST_AT_ONCE) {
      throw new IceliftException(
          Fault.BUSY,
          "The console has " + MOST_AT_ONCE + " runs going, which is its limit. Let one finish.");
    }
    List<String> arguments = new ArrayList<>(options(request.bizDate(), request.params()));
    request.subs().forEach(sub -> arguments.add("--sub=" + sub));
    if (request.resume()) {
      arguments.add("--resume");
    }
    if (request.fullRefresh()) {
      arguments.add("--full-refresh");
    }
    arguments.addAll(List.of("--by=" + caller.name(), "--", code));
    Started launch = new Started(code, last.map(RunRow::runNumber).orElse(0L));
    started.addFirst(launch);
    if (started.size() > MOST_REMEMBERED && started.getLast().outcome.isDone()) {
      started.removeLast();
    }
    LOG.info("{} starts a run of {}.", caller.name(), code);
    Threads.start("icelift-console-run", () -> launch.run(arguments));
    return launch.state();
  }

  public State find(String id) {
    return all().stream()
        .filter(it -> it.id.equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new NotFoundResponse(
                    "This server does not remember that launch. Look for its run under its main task."))
        .state();
  }

  /** Empty if the run was started elsewhere, or long ago. */
  Optional<State> of(RunRow run) {
    return all().stream()
        .filter(it -> Codes.fold(it.mainCode).equals(run.mainKey()))
        .map(Started::state)
        .filter(it -> run.runId().equals(it.runId()))
        .findFirst();
  }

  /** Waits for the processes to end, but no longer than one takes to stop. */
  public void awaitAll() {
    CompletableFuture.allOf(
            all().stream().map(it -> it.outcome).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, Launcher.LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  /** Each is one argument, so that no value can pass for an option. */
  static List<String> options(@Nullable String bizDate, List<String> params) {
    params.stream().flatMap(String::lines).forEach(Secrets::refuseAsParameter);
    return Stream.concat(
            Stream.ofNullable(Cells.text(bizDate)).map(date -> "--biz-date=" + date),
            params.stream()
                .flatMap(String::lines)
                .filter(line -> !line.isBlank())
                .map(line -> "--param=" + line))
        .toList();
  }

  private synchronized List<Started> all() {
    return List.copyOf(started);
  }

  private Optional<RunRow> latestRun(String mainCode) {
    return new Activity(store).recentOf(mainCode, 1).stream().findFirst();
  }

  private final class Started {
    private final String id = UUID.randomUUID().toString();
    private final String mainCode;
    private final long runsBefore;
    private final Deque<String> lines = new ArrayDeque<>();
    private final CompletableFuture<RunOutcome> outcome = new CompletableFuture<>();
    private volatile @Nullable String runId;

    Started(String mainCode, long runsBefore) {
      this.mainCode = mainCode;
      this.runsBefore = runsBefore;
    }

    void run(List<String> arguments) {
      try {
        outcome.complete(launcher.run(Launch.ofCommand(mainCode, arguments), stop, this::keep));
      } catch (RuntimeException | Error e) {
        outcome.complete(RunOutcome.of(e));
      }
    }

    State state() {
      RunOutcome end = outcome.isDone() ? outcome.join() : null;
      if (end != null && end.runId() != null) {
        runId = end.runId();
      } else if (end == null && runId == null) {
        runId =
            latestRun(mainCode)
                .filter(run -> run.runNumber() > runsBefore)
                .map(RunRow::runId)
                .orElse(null);
      }
      return new State(
          id,
          mainCode,
          end != null,
          end != null && end.succeeded(),
          runId,
          end == null ? null : end.message(),
          log());
    }

    private synchronized void keep(String line) {
      lines.add(line.substring(0, Math.min(line.length(), LONGEST_LINE)));
      if (lines.size() > MOST_LINES) {
        lines.remove();
      }
    }

    private synchronized List<String> log() {
      return List.copyOf(lines);
    }
  }
}
