package io.icelift.settings;

import static java.util.stream.Collectors.joining;

import io.icelift.error.Secrets;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Keeps secrets out of Spark's UI and event log. Icelift knows more kinds than Spark does, such as
 * a password within a URL.
 */
public final class SparkRedaction {
  public static final String PROPERTY = "spark.redaction.regex";

  private static final String SPARKS_OWN = "(?i)secret|password|token|access[.]?key";

  private SparkRedaction() {}

  /** The value of {@link #PROPERTY} that also covers the secrets among these properties. */
  public static String covering(Map<String, String> properties) {
    return properties.entrySet().stream()
        .filter(
            it ->
                Secrets.isSecretKey(it.getKey())
                    || !Secrets.redact(it.getValue()).equals(it.getValue()))
        // Hadoop's properties are listed again, without their prefix.
        .map(it -> it.getKey().replaceFirst("^spark\\.hadoop\\.", ""))
        .map(key -> "|^(?:spark[.]hadoop[.])?" + Pattern.quote(key) + "$")
        .collect(joining("", properties.getOrDefault(PROPERTY, SPARKS_OWN), ""));
  }
}
