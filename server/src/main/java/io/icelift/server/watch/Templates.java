package io.icelift.server.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.text.StringSubstitutor;

/** The class path's templates of the config files, each read once. */
final class Templates {
  private static final Map<String, String> CACHE = new ConcurrentHashMap<>();

  private Templates() {}

  static byte[] render(String name, Map<String, String> values) {
    return new StringSubstitutor(values)
        .setEnableUndefinedVariableException(true)
        .replace(CACHE.computeIfAbsent(name, Templates::load))
        .getBytes(UTF_8);
  }

  private static String load(String name) {
    try (InputStream template = requireNonNull(Templates.class.getResourceAsStream(name), name)) {
      return new String(template.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
