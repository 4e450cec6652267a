package io.icelift.console.api;

import io.icelift.authoring.EditResult;
import io.icelift.authoring.onboard.Onboarding;
import io.icelift.server.http.Authentication;
import io.icelift.server.http.JsonReplies;
import io.icelift.server.undo.UndoResult;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * A call of the API. A GET takes its request from the query string, and a POST from a JSON body.
 */
record Operation<Q extends Record, R extends Record>(
    HandlerType method,
    String path,
    Role role,
    String summary,
    Class<Q> request,
    Class<R> reply,
    BiFunction<Token, Q, R> work) {
  void handle(Context http) {
    Q asked =
        method.equals(HandlerType.GET)
            ? Requests.of(request, http.queryParamMap())
            : Requests.ofJson(request, http.body());
    R result = work.apply(Authentication.callerOf(http), asked);
    JsonReplies.send(
        http, isRefusal(result) ? HttpStatus.UNPROCESSABLE_CONTENT : HttpStatus.OK, result);
  }

  /** Whether its reply can say that it was refused. */
  boolean mayRefuse() {
    return Set.of(EditResult.class, Onboarding.Result.class, UndoResult.class).contains(reply);
  }

  private static boolean isRefusal(Record result) {
    return (result instanceof EditResult edit && !edit.errors().isEmpty())
        || (result instanceof Onboarding.Result onboarded && isRefusal(onboarded.edit()))
        || (result instanceof UndoResult undo && undo.exitStatus() != 0);
  }
}
