package io.icelift.console.api;

import static io.icelift.settings.ServerSettings.Role.ADMIN;
import static io.icelift.settings.ServerSettings.Role.EDITOR;
import static io.icelift.settings.ServerSettings.Role.VIEWER;

import io.icelift.authoring.ConfigHistory;
import io.icelift.authoring.EditResult;
import io.icelift.authoring.onboard.DatasourceService;
import io.icelift.authoring.onboard.Onboarding;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Edits;
import io.icelift.console.action.Launches;
import io.icelift.console.action.Rehearsals;
import io.icelift.console.action.Runs;
import io.icelift.console.action.Sources;
import io.icelift.console.action.Tables;
import io.icelift.console.action.Tasks;
import io.icelift.console.action.Versions;
import io.icelift.preview.TaskPlan;
import io.icelift.preview.Trial;
import io.icelift.server.http.Access;
import io.icelift.server.http.JsonReplies;
import io.icelift.server.undo.UndoResult;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * The calls under {@code /v1}. They take a bearer token and no cookie, so no other site can make
 * them.
 */
public final class Api {
  public record Nothing() {}

  public record ById(String id) {}

  public record ByName(String name) {}

  public record ByMain(String main) {}

  private final List<Operation<?, ?>> operations = new ArrayList<>();

  public Api(Actions can) {
    get(
        "tasks",
        VIEWER,
        "Every main task with its latest runs, failures first",
        Nothing.class,
        Tasks.Overview.class,
        asked -> can.tasks().overview());
    get(
        "task",
        VIEWER,
        "A main task with its sub-tasks",
        ByMain.class,
        Tasks.Detail.class,
        asked -> can.tasks().detail(asked.main()));
    get(
        "config",
        VIEWER,
        "The rows of a main task and of one sub-task",
        Versions.Query.class,
        Tasks.Config.class,
        asked -> can.tasks().config(asked.main(), asked.sub()));
    post(
        "task/save",
        EDITOR,
        "Change a main task's row; version 0 adds it",
        Edits.MainEdit.class,
        EditResult.class,
        can.edits()::saveMain);
    post(
        "sub/save",
        EDITOR,
        "Change a sub-task's row; without sub, add it",
        Edits.SubEdit.class,
        EditResult.class,
        can.edits()::saveSub);
    post(
        "sub/remove",
        EDITOR,
        "Remove a sub-task's row",
        Edits.Removal.class,
        EditResult.class,
        can.edits()::removeSub);
    post(
        "sub/plan",
        EDITOR,
        "Plan a sub-task, with unsaved cells",
        Rehearsals.Request.class,
        TaskPlan.class,
        can.rehearsals()::plan);
    post(
        "sub/try",
        EDITOR,
        "Try a sub-task on a sample, with unsaved cells",
        Rehearsals.Request.class,
        Trial.class,
        can.rehearsals()::sample);
    get(
        "history",
        VIEWER,
        "Config versions, and row counts by run",
        Versions.Query.class,
        Versions.History.class,
        can.versions()::history);
    get(
        "diff",
        VIEWER,
        "What differs between two config versions",
        Versions.Comparison.class,
        ConfigHistory.Diff.class,
        can.versions()::diff);
    post(
        "rollback",
        EDITOR,
        "Save an earlier version's rows as a new version",
        Versions.Rollback.class,
        EditResult.class,
        can.versions()::rollBack);
    post(
        "run/start",
        EDITOR,
        "Launch a run, and return at once",
        Launches.Request.class,
        Launches.State.class,
        can.launches()::start);
    get(
        "launch",
        VIEWER,
        "How a launch stands, with its run's id and its log",
        ById.class,
        Launches.State.class,
        asked -> can.launches().find(asked.id()));
    get(
        "run",
        VIEWER,
        "A run with its sub-tasks",
        ById.class,
        Runs.Detail.class,
        asked -> can.runs().find(asked.id()));
    post(
        "run/cancel",
        EDITOR,
        "Ask a run to stop",
        ById.class,
        Runs.Cancelling.class,
        (caller, asked) -> can.runs().cancel(caller, asked.id()));
    post("run/undo", EDITOR, "Undo a run", Runs.Undo.class, UndoResult.class, can.runs()::undo);
    get(
        "tables",
        VIEWER,
        "The targets of all sub-tasks",
        Nothing.class,
        Tables.Listing.class,
        asked -> can.tables().list());
    get(
        "table",
        VIEWER,
        "A table's schema, files, snapshots and lineage",
        Tables.Query.class,
        Tables.Detail.class,
        can.tables()::find);
    get(
        "source",
        EDITOR,
        "A datasource's tables, and the columns of one",
        Sources.Lookup.class,
        Sources.Outline.class,
        can.sources()::outline);
    post(
        "onboard",
        EDITOR,
        "Add a sub-task for each of a datasource's tables",
        Sources.Onboard.class,
        Onboarding.Result.class,
        can.sources()::onboard);
    get(
        "datasources",
        ADMIN,
        "All datasources, with secrets masked",
        Nothing.class,
        Sources.Listing.class,
        asked -> can.sources().list());
    post(
        "datasource/save",
        ADMIN,
        "Change a datasource; without name, add it",
        Sources.DatasourceEdit.class,
        EditResult.class,
        can.sources()::save);
    post(
        "datasource/test",
        ADMIN,
        "Connect to a datasource",
        ByName.class,
        DatasourceService.Probe.class,
        (caller, asked) -> can.sources().test(asked.name()));
  }

  public void register(RoutesConfig routes) {
    for (Operation<?, ?> operation : operations) {
      Access access = new Access(operation.role());
      if (operation.method().equals(HandlerType.GET)) {
        routes.get(operation.path(), operation::handle, access);
      } else {
        routes.post(operation.path(), operation::handle, access);
      }
    }
    routes.get(
        "/v1/openapi.json",
        http -> JsonReplies.send(http, HttpStatus.OK, OpenApi.of(operations)),
        Access.ANYONE);
  }

  private <Q extends Record, R extends Record> void get(
      String path,
      Role role,
      String summary,
      Class<Q> request,
      Class<R> reply,
      Function<Q, R> work) {
    operations.add(
        new Operation<>(
            HandlerType.GET,
            "/v1/" + path,
            role,
            summary,
            request,
            reply,
            (caller, asked) -> work.apply(asked)));
  }

  private <Q extends Record, R extends Record> void post(
      String path,
      Role role,
      String summary,
      Class<Q> request,
      Class<R> reply,
      BiFunction<Token, Q, R> work) {
    operations.add(
        new Operation<>(HandlerType.POST, "/v1/" + path, role, summary, request, reply, work));
  }
}
