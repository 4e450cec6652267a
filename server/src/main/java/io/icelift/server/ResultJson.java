package io.icelift.server;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.icelift.error.RedactingSerializer;
import java.io.UncheckedIOException;
import java.time.temporal.Temporal;

/** Results as the commands and the HTTP API give them: one line, snake_case keys, ISO dates. */
public final class ResultJson {
  private static final ObjectMapper DATA =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .addModule(new SimpleModule().addSerializer(Temporal.class, ToStringSerializer.instance))
          .build();
  private static final ObjectMapper MASKING =
      DATA.copy()
          .registerModule(
              new SimpleModule().addSerializer(String.class, new RedactingSerializer()));

  private ResultJson() {}

  /** With the secrets in its strings masked. */
  public static String masked(Object result) {
    return write(MASKING, result);
  }

  /** For a user's data, which masking would falsify. */
  public static String unmasked(Object data) {
    return write(DATA, data);
  }

  private static String write(ObjectMapper mapper, Object value) {
    try {
      return mapper.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
