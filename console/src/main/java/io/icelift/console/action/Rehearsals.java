package io.icelift.console.action;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.preview.TaskPlan;
import io.icelift.preview.Trial;
import io.icelift.server.launch.Previewer;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.ConfigStore;
import io.icelift.store.TaskRows;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Plans and tries a sub-task, with cells that are not saved. Each takes a process with Spark. */
public final class Rehearsals {
  private static final int MOST_AT_ONCE = 2;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  /** The sub-task is null for one that is only in {@code row}. */
  public record Request(
      String main,
      @Nullable String sub,
      Map<String, String> row,
      @Nullable String bizDate,
      List<String> params) {}

  private final ConfigStore store;
  private final Edits edits;
  private final Previewer previewer;
  private final Cancellation stop;
  private final Semaphore places = new Semaphore(MOST_AT_ONCE, true);

  public Rehearsals(ConfigStore store, Edits edits, Previewer previewer, Cancellation stop) {
    this.store = store;
    this.edits = edits;
    this.previewer = previewer;
    this.stop = stop;
  }

  public TaskPlan plan(Token caller, Request request) {
    return inTurn(
        caller, request, (rows, sub) -> previewer.plan(rows, sub, options(request), stop));
  }

  public Trial sample(Token caller, Request request) {
    return inTurn(
        caller, request, (rows, sub) -> previewer.sample(rows, sub, options(request), stop));
  }

  private static List<String> options(Request request) {
    return Launches.options(request.bizDate(), request.params());
  }

  private <T> T inTurn(Token caller, Request request, BiFunction<TaskRows, String, T> work) {
    Edits.Edited rows = edits.apply(caller, request.main(), request.sub(), request.row());
    try {
      if (!places.tryAcquire(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)) {
        throw new IceliftException(
            Fault.BUSY, "Others are planning or trying. Ask again in a moment.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IceliftException(Fault.CANCELLED, "The server is stopping.", e);
    }
    try {
      return work.apply(
          new TaskRows(rows.main(), rows.subs(), store.datasources()), rows.subCode());
    } finally {
      places.release();
    }
  }
}
