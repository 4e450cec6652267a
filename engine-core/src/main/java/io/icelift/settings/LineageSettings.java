package io.icelift.settings;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.config.Names;
import io.icelift.error.Secrets;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code lineage} section of the settings. A receiver that is null is not told anything. */
public record LineageSettings(
    @Nullable OpenLineage openLineage, @Nullable OpenMetadata openMetadata) {
  public static final LineageSettings NONE = new LineageSettings(null, null);

  /**
   * @param namespace that of the jobs
   * @param datasetNamespaces by datasource or catalog, in any case
   */
  public record OpenLineage(
      Transport transport, String namespace, Map<String, String> datasetNamespaces) {}

  /** Where events go. */
  public sealed interface Transport {}

  /** As OpenLineage's own clients take it. */
  public record Http(
      URI url,
      @Nullable String endpoint,
      int timeoutInMillis,
      @Nullable String apiKey,
      Map<String, String> headers,
      Map<String, String> urlParams,
      boolean gzip)
      implements Transport {
    @Override
    public String toString() {
      return Secrets.redact(url.toString());
    }
  }

  public record File(Path location) implements Transport {}

  /**
   * @param url the server's, without {@code /api}
   * @param services by datasource or catalog, in any case: its service, and perhaps its database
   */
  public record OpenMetadata(URI url, @Nullable String token, Map<String, List<String>> services) {
    @Override
    public String toString() {
      return url.toString();
    }
  }

  static LineageSettings parse(Setting lineage, Path base) {
    Map<String, Setting> given = lineage.allowing("openlineage", "openmetadata").entries();
    return new LineageSettings(
        given.containsKey("openlineage") ? openLineage(lineage.get("openlineage"), base) : null,
        given.containsKey("openmetadata") ? openMetadata(lineage.get("openmetadata")) : null);
  }

  private static OpenLineage openLineage(Setting section, Path base) {
    section.allowing("transport", "namespace", "dataset_namespaces");
    Setting transport = section.get("transport");
    Setting type = transport.get("type");
    return new OpenLineage(
        switch (requireNonNullElse(type.parsed(LineageSettings::lower), "")) {
          case "http" -> http(transport);
          case "file" ->
              new File(
                  base.resolve(
                      required(
                          transport.allowing("type", "location").get("location"),
                          "name the file that events are added to.")));
          default -> throw type.refusal("write http or file.");
        },
        requireNonNullElse(Cells.text(section.get("namespace").text()), "icelift"),
        byName(
            section.get("dataset_namespaces"),
            it -> required(it, "give a namespace, such as mysql://db:3306.")));
  }

  private static Http http(Setting transport) {
    transport.allowing(
        "type",
        "url",
        "endpoint",
        "timeoutInMillis",
        "auth",
        "headers",
        "urlParams",
        "compression");
    URI url = url(transport.get("url"), "");
    String endpoint = Cells.text(transport.get("endpoint").text());
    if (endpoint != null && !url.getPath().isEmpty()) {
      throw transport.get("endpoint").refusal("the url has a path too. Remove one of them.");
    }
    Setting auth = transport.get("auth").allowing("type", "apiKey");
    if (auth.node() != null && !"api_key".equals(auth.get("type").parsed(LineageSettings::lower))) {
      throw auth.get("type").refusal("write api_key, or send another credential in headers.");
    }
    String compression = transport.get("compression").parsed(LineageSettings::lower);
    if (compression != null && !compression.equals("gzip")) {
      throw transport.get("compression").refusal("write gzip, or leave it out.");
    }
    return new Http(
        url,
        endpoint,
        requireNonNullElse(
            transport.get("timeoutInMillis").parsed(text -> Cells.integer(text, 1, 30_000)), 5000),
        auth.node() == null ? null : credential(auth.get("apiKey")),
        byName(transport.get("headers"), LineageSettings::credential),
        byName(transport.get("urlParams"), LineageSettings::credential),
        compression != null);
  }

  private static OpenMetadata openMetadata(Setting section) {
    section.allowing("url", "token", "services");
    URI url = url(section.get("url"), "(/api(/v1)?)?");
    if (url.getQuery() != null) {
      throw section.get("url").refusal("give the server's URL, with nothing after a '?'.");
    }
    return new OpenMetadata(
        url,
        section.get("token").node() == null ? null : credential(section.get("token")),
        byName(section.get("services"), LineageSettings::service));
  }

  private static List<String> service(Setting setting) {
    List<String> parts = setting.parsed(Names::dotted);
    if (parts == null || parts.size() > 2) {
      throw setting.refusal("write SERVICE or SERVICE.DATABASE, as OpenMetadata names them.");
    }
    return parts;
  }

  private static URI url(Setting setting, String needlessEnd) {
    return SettingsFile.httpUrl(
        setting,
        required(setting, "give a URL such as https://host:port.")
            .replaceFirst(needlessEnd + "/*$", ""));
  }

  /** Any of these may be a secret, and all go into the head of a request. */
  private static String credential(Setting setting) {
    String value = Cells.text(setting.secret());
    if (value == null || !value.matches("[ -~]+")) {
      throw setting.refusal("give one line of ASCII text.");
    }
    // A receiver may quote it without the scheme, as in "Bearer TOKEN".
    Secrets.register(value.substring(value.lastIndexOf(' ') + 1));
    return value;
  }

  private static String required(Setting setting, String remedy) {
    String text = Cells.text(setting.text());
    if (text == null) {
      throw setting.refusal(remedy);
    }
    return text;
  }

  private static <T> Map<String, T> byName(Setting map, Function<Setting, T> reader) {
    Map<String, T> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    map.entries().forEach((name, value) -> values.put(name, reader.apply(value)));
    return Collections.unmodifiableMap(values);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
