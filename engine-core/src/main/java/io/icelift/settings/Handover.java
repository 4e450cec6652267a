package io.icelift.settings;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.SecretReferences;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * The files that give a driver in the cluster its settings, secrets and arguments. A command line
 * or a Spark property would show the secrets, and YARN rewrites arguments: it expands <code>
 * {{NAME}}</code>, and a container's locale may garble all that is not ASCII.
 */
public final class Handover {
  private static final String FILE = "icelift-handover.properties";
  private static final String ARGUMENT = "argument.";

  /** Spark carries the first three over in its own way. A driver has no use for the others. */
  private static final Set<String> LEFT_BEHIND =
      Set.of("spark", "jars", "kerberos", "watch", "server");

  private Handover() {}

  /**
   * Writes the files, for Spark to put into the driver's working directory.
   *
   * @param references what the driver may have to resolve, beside the references in the settings
   */
  public static List<Path> write(
      Settings settings, List<String> arguments, Set<String> references, Path directory)
      throws IOException {
    Set<String> needed = new HashSet<>(references);
    Map<String, @Nullable Object> sections = new LinkedHashMap<>();
    Setting.read(settings.origin())
        .entries()
        .forEach(
            (name, section) -> {
              if (!LEFT_BEHIND.contains(name)) {
                sections.put(name, plain(section, needed));
              }
            });
    DumperOptions options = new DumperOptions();
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    Path yaml =
        Files.writeString(directory.resolve(SettingsFile.NAME), new Yaml(options).dump(sections));

    Properties values = new Properties();
    for (String reference : needed) {
      try {
        values.put(reference, SecretReferences.resolve(reference));
      } catch (IllegalArgumentException notHere) {
        // It may resolve in the cluster. If not, the driver tells whoever needs it.
      }
    }
    for (int i = 0; i < arguments.size(); i++) {
      values.put(ARGUMENT + i, arguments.get(i));
    }
    Path file = directory.resolve(FILE);
    try (Writer writer = Files.newBufferedWriter(file)) {
      values.store(writer, null);
    }
    return List.of(yaml, file);
  }

  /** Makes the references resolve as they did for the sender, and gives the arguments, if any. */
  public static List<String> receive(Path directory) {
    Path file = directory.resolve(FILE);
    if (!Files.exists(file)) {
      return List.of();
    }
    Properties values = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      values.load(reader);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> arguments = new ArrayList<>();
    while (values.remove(ARGUMENT + arguments.size()) instanceof String argument) {
      arguments.add(argument);
    }
    values.stringPropertyNames().forEach(it -> SecretReferences.supply(it, values.getProperty(it)));
    return arguments;
  }

  /** Maps, lists and text. Adds the references that it meets. */
  private static @Nullable Object plain(Setting setting, Set<String> references) {
    if (setting.node() instanceof MappingNode) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      setting.entries().forEach((key, value) -> entries.put(key, plain(value, references)));
      return entries;
    }
    if (setting.node() instanceof SequenceNode) {
      return setting.elements().stream().map(element -> plain(element, references)).toList();
    }
    String text = setting.literal();
    references.addAll(SecretReferences.in(requireNonNullElse(text, "")));
    return text;
  }
}
