package io.icelift.server.http;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives every failure the same JSON, since pipelines search the reply for its status. */
final class ErrorReplies {
  private static final Logger LOG = LoggerFactory.getLogger(ErrorReplies.class);

  private ErrorReplies() {}

  record Failure(String status, String message, List<Object> changes) {
    Failure(String message) {
      this("ERROR", message, List.of());
    }
  }

  static void register(JavalinConfig config) {
    config.http.prefer405over404 = true;
    config.routes.exception(
        HttpResponseException.class,
        (e, request) ->
            send(request, HttpStatus.forStatus(e.getStatus()), String.valueOf(e.getMessage())));
    config.routes.exception(Exception.class, (e, request) -> unexpected(request, e));
    config.router.javaLangErrorHandler(
        (response, error) -> {
          LOG.error("A request failed", error);
          response.setStatus(HttpStatus.INTERNAL_SERVER_ERROR.getCode());
          response.setContentType(JsonReplies.CONTENT_TYPE);
          try {
            response
                .getOutputStream()
                .write(JsonReplies.bytes(new Failure("Icelift failed unexpectedly: " + error)));
          } catch (IOException gone) {
            LOG.debug("The client has gone", gone);
          }
        });
    config.jetty.modifyServer(server -> server.setErrorHandler(ErrorReplies::beforeAnyRoute));
  }

  private static void unexpected(Context request, Exception failure) {
    if (failure instanceof IceliftException expected && expected.fault() != Fault.INTERNAL) {
      boolean callersFault = expected.fault() == Fault.CONFIG || expected.fault() == Fault.USAGE;
      send(
          request,
          callersFault ? HttpStatus.BAD_REQUEST : HttpStatus.SERVICE_UNAVAILABLE,
          expected.getMessage());
    } else {
      LOG.error("{} {} failed", request.method(), request.path(), failure);
      send(request, HttpStatus.INTERNAL_SERVER_ERROR, "Icelift failed unexpectedly: " + failure);
    }
  }

  /** What Jetty refuses by itself, such as a malformed request or too large a header. */
  private static boolean beforeAnyRoute(Request request, Response response, Callback callback) {
    Object message =
        Objects.requireNonNullElse(
            request.getAttribute(ErrorHandler.ERROR_MESSAGE),
            HttpStatus.forStatus(response.getStatus()).getMessage());
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, JsonReplies.CONTENT_TYPE);
    response.write(
        true, ByteBuffer.wrap(JsonReplies.bytes(new Failure(message.toString()))), callback);
    return true;
  }

  private static void send(Context request, HttpStatus status, String message) {
    JsonReplies.send(request, status, new Failure(message));
  }
}
