package io.icelift.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.icelift.maintain.MaintenanceLog;
import java.io.UncheckedIOException;

/** The history's {@code maintenance} column. */
final class MaintenanceJson {
  private static final String EMPTY = "[]";

  private MaintenanceJson() {}

  static String write(MaintenanceLog log) {
    try {
      return log.results().isEmpty() ? EMPTY : Lazy.MAPPER.writeValueAsString(log);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static MaintenanceLog read(String json) {
    try {
      return json.equals(EMPTY)
          ? MaintenanceLog.EMPTY
          : Lazy.MAPPER.readValue(json, MaintenanceLog.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The mapper is slow to start, and most runs do no maintenance. */
  private static final class Lazy {
    static final ObjectMapper MAPPER =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .build();
  }
}
