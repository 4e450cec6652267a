package io.icelift.server.http;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.store.EditConflict;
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
public final class ErrorReplies {
  private static final Logger LOG = LoggerFactory.getLogger(ErrorReplies.class);

  private ErrorReplies() {}

  public record Failure(String status, String message, List<Object> changes) {
    Failure(String message) {
      this("ERROR", message, List.of());
    }
  }

  static void register(JavalinConfig config) {
    config.http.prefer405over404 = true;
    config.routes.exception(HttpResponseException.class, (e, request) -> send(request, e));
    config.routes.exception(Exception.class, (e, request) -> send(request, explain(request, e)));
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

  /** The status and the message for a failure. One that is unexpected is logged. */
  public static HttpResponseException explain(Context request, Exception failure) {
    if (failure instanceof HttpResponseException refused) {
      return refused;
    }
    if (failure instanceof IceliftException expected && expected.fault() != Fault.INTERNAL) {
      HttpStatus status =
          switch (expected.fault()) {
            case CONFIG, USAGE ->
                expected instanceof EditConflict ? HttpStatus.CONFLICT : HttpStatus.BAD_REQUEST;
            case BUSY -> HttpStatus.CONFLICT;
            default -> HttpStatus.SERVICE_UNAVAILABLE;
          };
      return new HttpResponseException(status.getCode(), expected.getMessage());
    }
    LOG.error("{} {} failed", request.method(), request.path(), failure);
    return new HttpResponseException(
        HttpStatus.INTERNAL_SERVER_ERROR.getCode(),
        Secrets.redact("Icelift failed unexpectedly: " + failure));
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

  private static void send(Context request, HttpResponseException failure) {
    JsonReplies.send(
        request,
        HttpStatus.forStatus(failure.getStatus()),
        new Failure(String.valueOf(failure.getMessage())));
  }
}
