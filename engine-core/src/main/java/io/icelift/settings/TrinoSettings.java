package io.icelift.settings;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.config.Names;
import io.icelift.error.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Trino that runs the tasks whose engine_type is TRINO.
 *
 * @param properties for its JDBC driver, with the user and the password
 * @param scratchSchema where loads are staged, in their target's catalog
 * @param maskKeySchema the catalog and schema of the table of hash keys; empty if there is none
 */
public record TrinoSettings(
    String url, Map<String, String> properties, String scratchSchema, List<String> maskKeySchema) {
  public static final String DEFAULT_SCRATCH_SCHEMA = "icelift_scratch";

  public TrinoSettings {
    properties = Map.copyOf(properties);
    maskKeySchema = List.copyOf(maskKeySchema);
  }

  /** Null if the settings name no Trino. */
  static @Nullable TrinoSettings parse(Setting setting) {
    Setting trino =
        setting.allowing(
            "url", "user", "password", "properties", "scratch_schema", "mask_key_schema");
    if (trino.entries().isEmpty()) {
      return null;
    }
    String url = Cells.text(trino.get("url").text());
    if (url == null || !url.startsWith("jdbc:trino://")) {
      throw trino.get("url").refusal("give a JDBC URL, such as jdbc:trino://host:8080.");
    }
    Secrets.registerFromUrl(url);
    Map<String, String> properties =
        new HashMap<>(SettingsFile.properties(trino.get("properties")));
    String user = Cells.text(trino.get("user").text());
    if (user != null) {
      properties.put("user", user);
    }
    String password = trino.get("password").secret();
    if (password != null && !password.isEmpty()) {
      properties.put("password", password);
    }
    return new TrinoSettings(
        url,
        properties,
        requireNonNullElse(Cells.text(trino.get("scratch_schema").text()), DEFAULT_SCRATCH_SCHEMA),
        requireNonNullElse(trino.get("mask_key_schema").parsed(TrinoSettings::schema), List.of()));
  }

  private static List<String> schema(String text) {
    List<String> name = Names.dotted(text);
    if (name.size() != 2) {
      throw new IllegalArgumentException("write a catalog and a schema, such as mysql.vault.");
    }
    return name;
  }

  @Override
  public String toString() {
    return Secrets.redact(url);
  }
}
