package io.icelift.cli;

import static java.io.OutputStream.nullOutputStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icelift.alert.Alerts;
import io.icelift.cli.output.Console;
import io.icelift.cli.wiring.Host;
import io.icelift.cli.wiring.Invocation;
import io.icelift.config.ConfigTable;
import io.icelift.config.Datasources;
import io.icelift.config.TaskOptions;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.processors.AgingProcessor;
import io.icelift.settings.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The reference pages name all that the code defines, and nothing else. */
class ReferenceTest {
  private static final Page COMMANDS = Page.of("docs/commands.md");
  private static final Pattern KNOWN_KEYS = Pattern.compile("an entry is not one of (.*?)\\. ");

  @Test
  void commandsAndTheirFlags() {
    CommandLine root =
        Icelift.commands(
            new Invocation(Host.STANDALONE, new Console(nullOutputStream(), nullOutputStream())));
    List<CommandLine> commands = leaves(root).toList();
    List<String> names = commands.stream().map(ReferenceTest::name).toList();

    assertThat(COMMANDS.find("(?m)^### (.*)")).containsExactlyInAnyOrderElementsOf(names);
    assertSoftly(
        softly -> {
          softly
              .assertThat(COMMANDS.rows("To").stream().flatMap(it -> Page.code(it.get(1)).stream()))
              .as("the overview")
              .containsExactlyInAnyOrderElementsOf(names);
          softly
              .assertThat(COMMANDS.section("## Options of every command").names("Option"))
              .containsExactlyInAnyOrderElementsOf(flags(root));
          for (CommandLine command : commands) {
            softly
                .assertThat(COMMANDS.section("### " + name(command)).names("Option"))
                .as(name(command))
                .containsExactlyInAnyOrderElementsOf(flags(command));
          }
        });
  }

  @Test
  void optionsWithTypeAndDefault() {
    Page page = Page.of("docs/options.md");

    assertThat(page.section("## Loads").names("Option"))
        .containsExactlyInAnyOrderElementsOf(TaskOptions.KEYS);
    assertThat(page.section("## Aging").names("Option"))
        .containsExactlyInAnyOrderElementsOf(new AgingProcessor().optionKeys());
    assertThat(page.section("## Datasources").names("Option"))
        .containsExactlyInAnyOrderElementsOf(Datasources.OPTION_KEYS);
    assertThat(page.rows("Option"))
        .allSatisfy(row -> assertThat(row.subList(0, 4)).doesNotContain(""));
  }

  @Test
  void configColumnsAndTheirDefaults() {
    for (ConfigTable<?> table :
        List.of(ConfigTable.DATASOURCE, ConfigTable.MAIN, ConfigTable.SUB)) {
      Page section = Page.of("docs/config-tables.md").section("## `" + table + "`");
      Map<String, String> defaults = new HashMap<>();
      section
          .rows("Column")
          .forEach(row -> defaults.put(Page.code(row.get(0)).get(0), row.get(1).replace("`", "")));

      assertThat(section.names("Column")).containsExactlyInAnyOrderElementsOf(table.columns());
      assertThat(defaults).containsAllEntriesOf(table.defaults());
    }
  }

  @Test
  void settingsKeys(@TempDir Path directory) throws IOException {
    Set<String> keys = new TreeSet<>();
    // The keys of a transport depend on its type.
    for (String transport : List.of("http", "file")) {
      ObjectNode least = new ObjectMapper().createObjectNode();
      least.withObject("/config_db").put("url", "jdbc:h2:mem:");
      least
          .withObject("/lineage/openlineage/transport")
          .put("type", transport)
          .put(transport.equals("http") ? "url" : "location", "http://localhost");
      keys.addAll(keysUnder("", least, directory.resolve(SettingsFile.NAME)));
    }

    assertThat(Page.of("docs/settings.md").names("Key"))
        .map(key -> key.replace(".NAME", ""))
        .containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void faultsWithTheirExitStatus() {
    assertThat(COMMANDS.rows("`fault`"))
        .map(row -> row.get(0) + row.get(1))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Fault.values()).map(it -> "`" + lower(it) + "`" + it.exitStatus()).toList());
  }

  @Test
  void alertEvents() {
    assertThat(Page.of("docs/runs.md").names("`event`"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Alerts.Event.values()).map(ReferenceTest::lower).toList());
  }

  /**
   * Asks the reader: given a key that cannot be one, it lists those that it takes in that place.
   */
  private static List<String> keysUnder(String pointer, ObjectNode least, Path file)
      throws IOException {
    ObjectNode settings = least.deepCopy();
    if (!settings.at(pointer).isValueNode()) {
      (pointer.isEmpty() ? settings : settings.withObject(pointer)).put("?", "?");
    }
    try {
      SettingsFile.parse(Files.writeString(file, settings.toString()));
    } catch (IceliftException e) {
      Matcher known = KNOWN_KEYS.matcher(String.valueOf(e.getMessage()));
      if (known.find()) {
        List<String> keys = new ArrayList<>();
        for (String key : known.group(1).split(", ", -1)) {
          keys.addAll(keysUnder(pointer + "/" + key, least, file));
        }
        return keys;
      }
    }
    return List.of(pointer.replaceFirst("/", "").replace('/', '.'));
  }

  private static Stream<CommandLine> leaves(CommandLine command) {
    List<CommandLine> shown =
        command.getSubcommands().values().stream()
            .filter(sub -> !sub.getCommandSpec().usageMessage().hidden())
            .toList();
    return shown.isEmpty() ? Stream.of(command) : shown.stream().flatMap(ReferenceTest::leaves);
  }

  private static String name(CommandLine command) {
    return command.getCommandSpec().qualifiedName().replaceFirst("^icelift ", "");
  }

  private static List<String> flags(CommandLine command) {
    return command.getCommandSpec().options().stream()
        .filter(option -> !option.inherited() && !option.hidden())
        .flatMap(option -> Stream.of(option.names()))
        .toList();
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
