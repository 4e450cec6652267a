package io.icelift.cli.output;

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

/** Writes records as JSON, with snake_case keys and ISO dates. */
final class Json {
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

  private Json() {}

  static String write(Object value) {
    // Jackson lets some controls through, and their printable form is a JSON escape too.
    return Text.printable(write(MASKING, value));
  }

  /** Leaves strings as they are. */
  static String writeData(Object value) {
    return write(DATA, value);
  }

  private static String write(ObjectMapper mapper, Object value) {
    try {
      return mapper.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
