package io.icelift.console.action;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.server.undo.UndoRequest;
import io.icelift.server.undo.UndoResult;
import io.icelift.server.undo.UndoService;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.Activity;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunDetail;
import io.icelift.store.RunRow;
import io.icelift.store.SubRunRow;
import io.javalin.http.NotFoundResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at runs, cancels them and undoes them, wherever they were started. */
public final class Runs {
  private static final Logger LOG = LoggerFactory.getLogger(Runs.class);

  /** The launch is null unless this server started the run, and remembers it. */
  public record Detail(
      RunRow run, List<SubRunRow> subTasks, boolean isLatest, Launches.@Nullable State launch) {}

  /** As {@code icelift undo} takes them. */
  public record Undo(
      String id, List<String> subs, boolean andLater, boolean downstream, boolean dryRun) {}

  /** The run stops within seconds. */
  public record Cancelling(String runId) {}

  private final ConfigStore store;
  private final Launches launches;
  private final UndoService undo;

  public Runs(ConfigStore store, Launches launches, UndoService undo) {
    this.store = store;
    this.launches = launches;
    this.undo = undo;
  }

  public Detail find(String runId) {
    RunDetail found =
        store
            .history()
            .find(runId)
            .orElseThrow(
                () ->
                    new NotFoundResponse(
                        "The history has no run '" + runId + "'. It may be past the retention."));
    RunRow run = found.run();
    boolean isLatest =
        new Activity(store)
            .recentOf(run.mainCode(), 1).stream().allMatch(it -> it.runId().equals(run.runId()));
    return new Detail(run, found.subTasks(), isLatest, launches.of(run).orElse(null));
  }

  public Cancelling cancel(Token caller, String runId) {
    if (!store.leases().askToStop(Codes.fold(runId), "Cancelled by " + caller.name() + ".")) {
      throw new IceliftException(Fault.USAGE, "Run " + runId + " is not running.");
    }
    return new Cancelling(runId);
  }

  public UndoResult undo(Token caller, Undo asked) {
    if (!asked.dryRun()) {
      LOG.info("{} undoes run {}.", caller.name(), asked.id());
    }
    return undo.undo(
        new UndoRequest(
            asked.id(),
            null,
            asked.andLater(),
            asked.subs(),
            asked.downstream(),
            asked.dryRun(),
            false,
            caller.name()),
        new Cancellation());
  }
}
