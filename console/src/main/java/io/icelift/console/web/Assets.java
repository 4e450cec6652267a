package io.icelift.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.server.http.Access;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Header;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** The styles and scripts, from the class path: a page needs nothing but this server. */
final class Assets {
  private static final String OWN = "/io/icelift/console/";
  private static final String HTMX = "/META-INF/resources/webjars/htmx.org/2.0.4/dist/";
  private static final String EDITOR = "/META-INF/resources/webjars/codemirror/5.65.16/";

  static final Asset STYLES =
      Asset.of("console.css", "text/css", EDITOR + "lib/codemirror.css", OWN + "console.css");
  static final Asset SCRIPT =
      Asset.of(
          "console.js",
          "text/javascript",
          HTMX + "htmx.min.js",
          EDITOR + "lib/codemirror.js",
          EDITOR + "mode/sql/sql.js",
          EDITOR + "mode/yaml/yaml.js",
          OWN + "console.js");
  static final Asset ICON = Asset.of("icon.svg", "image/svg+xml", OWN + "icon.svg");

  /** Its path changes with its text, so browsers may keep it for good. */
  record Asset(String path, String type, String text) {
    static Asset of(String name, String type, String... resources) {
      String text =
          Stream.of(resources).map(it -> new String(bytes(it), UTF_8)).collect(joining("\n"));
      return new Asset("/assets/" + Integer.toHexString(text.hashCode()) + "/" + name, type, text);
    }
  }

  private Assets() {}

  static void register(RoutesConfig routes) {
    for (Asset asset : List.of(STYLES, SCRIPT, ICON)) {
      routes.get(
          asset.path(),
          http ->
              http.header(Header.CACHE_CONTROL, "public, max-age=31536000, immutable")
                  .contentType(asset.type() + "; charset=utf-8")
                  .result(asset.text().getBytes(UTF_8)),
          Access.ANYONE);
    }
  }

  static byte[] bytes(String resource) {
    try (InputStream stream =
        requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
      return stream.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
