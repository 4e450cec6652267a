package io.icelift.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.icelift.error.RedactingSerializer;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.UncheckedIOException;
import java.time.temporal.Temporal;

/** Answers in compact JSON, with snake_case keys and with secrets masked. */
public final class JsonReplies {
  static final String CONTENT_TYPE = "application/json";

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .addModule(
              new SimpleModule()
                  .addSerializer(String.class, new RedactingSerializer())
                  .addSerializer(Temporal.class, ToStringSerializer.instance))
          .build();

  private JsonReplies() {}

  public static void send(Context request, HttpStatus status, Object body) {
    request.status(status).contentType(CONTENT_TYPE).result(bytes(body));
  }

  static byte[] bytes(Object body) {
    try {
      return (JSON.writeValueAsString(body) + "\n").getBytes(UTF_8);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
