package io.icelift.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.server.ResultJson;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;

/** Answers in compact JSON, with snake_case keys and with secrets masked. */
public final class JsonReplies {
  static final String CONTENT_TYPE = "application/json";

  private JsonReplies() {}

  public static void send(Context request, HttpStatus status, Object body) {
    request.status(status).contentType(CONTENT_TYPE).result(bytes(body));
  }

  static byte[] bytes(Object body) {
    return (ResultJson.masked(body) + "\n").getBytes(UTF_8);
  }
}
