package io.icelift.authoring.files;

import static java.util.stream.Collectors.joining;

import io.icelift.config.ConfigTable;
import io.icelift.config.YamlNodes;
import io.icelift.settings.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads config rows from YAML. A key that is left out has its column's default. */
final class ConfigYaml {
  static final String DATASOURCES = "datasources";
  static final String TASKS = "tasks";
  static final String SUBS = "subs";

  // An exported line may hold the longest SQL.
  private static final YamlNodes.Limits LIMITS =
      new YamlNodes.Limits(ConfigFile.MOST_BYTES, 2 << 20);

  private final String file;
  private final List<FileRow> rows = new ArrayList<>();

  private ConfigYaml(String file) {
    this.file = file;
  }

  static List<FileRow> read(String file, String text) {
    ConfigYaml yaml = new ConfigYaml(file);
    Setting root = Setting.parse(file, text, LIMITS).allowing(DATASOURCES, TASKS);
    root.get(DATASOURCES)
        .elements()
        .forEach(entry -> yaml.add(ConfigTable.DATASOURCE, entry, null));
    for (Setting task : root.get(TASKS).elements()) {
      String mainCode = yaml.add(ConfigTable.MAIN, task, null).cells().get("main_code");
      task.get(SUBS).elements().forEach(sub -> yaml.add(ConfigTable.SUB, sub, mainCode));
    }
    return yaml.rows;
  }

  private FileRow add(ConfigTable<?> table, Setting entry, @Nullable String mainCode) {
    List<String> keys = new ArrayList<>(table.columns());
    Map<String, String> cells = new HashMap<>(table.defaults());
    if (table.equals(ConfigTable.MAIN)) {
      keys.add(SUBS);
    } else if (mainCode != null) {
      keys.remove("main_code");
      cells.put("main_code", mainCode);
    }
    entry
        .allowing(keys.toArray(String[]::new))
        .entries()
        .forEach(
            (column, value) -> {
              if (!column.equals(SUBS)) {
                cells.compute(column, (same, old) -> cell(column, value));
              }
            });
    FileRow row = new FileRow(table, file + ", line " + entry.line(), cells, null);
    if (row.code().isEmpty()) {
      throw entry.refusal("this entry has no " + table.codeColumn() + ". Give it one.");
    }
    rows.add(row);
    if (rows.size() > ConfigFile.MOST_ROWS) {
      throw entry.refusal("the file has more than " + ConfigFile.MOST_ROWS + " rows. Split it.");
    }
    return row;
  }

  private static @Nullable String cell(String column, Setting value) {
    Node node = value.node();
    if (node instanceof MappingNode map && column.equals("options")) {
      return YamlNodes.asOptions(map);
    }
    if (node instanceof SequenceNode
        && (column.equals("depends_on")
            || column.equals("key_fields")
            || column.equals("partition_by"))) {
      return value.elements().stream()
          .map(Setting::literal)
          .filter(Objects::nonNull)
          .collect(joining(", "));
    }
    if (node instanceof ScalarNode sql
        && column.equals("custom_sql")
        && sql.getScalarStyle() != DumperOptions.ScalarStyle.LITERAL
        && sql.getStartMark().getLine() != sql.getEndMark().getLine()
        && sql.getValue().contains("--")) {
      throw value.refusal(
          "YAML joins these lines, so the -- comment would hide the SQL after it. Write the SQL as a block: a | and then its lines, indented.");
    }
    return value.literal();
  }
}
