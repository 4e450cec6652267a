package io.icelift.server.watch;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.icelift.config.Cells;
import io.icelift.config.Cron;
import io.icelift.config.MainTask;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.settings.Setting;
import io.icelift.store.Codes;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** A root's {@code sql/sql.yaml}, as rows. Whether a run would take them is asked elsewhere. */
final class SqlFile {
  static final String FILE = "sql/sql.yaml";

  /** A row, and where it is written. */
  record Entry(SubRow row, Setting place) {
    /** With the line of the cell if that is given, and else of the entry. */
    String describe(Problem problem) {
      String column = problem.column().replaceFirst("\\..*", "");
      Setting cell = place;
      if (place.node() instanceof MappingNode) {
        cell = column.equals("custom_sql") ? sqlOf(place) : place.get(column);
      }
      return cell.refusal(row.subCode() + ": " + problem).getMessage();
    }
  }

  private final Kind kind;
  private final String mainCode;
  private final SqlText sqlText;
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final @Nullable String cron;

  SqlFile(YamlFile file, Kind kind, String mainCode) {
    this.kind = kind;
    this.mainCode = mainCode;
    Setting root = file.root();
    String text = file.source();
    this.sqlText = new SqlText(text);
    Node top = root.node();
    if (top == null) {
      throw root.refusal("the file is empty. To switch off all its tasks, write tasks: []");
    }
    boolean bare = !(top instanceof MappingNode);
    this.cron =
        bare ? kind.cron : cron(root.allowing("tasks", "schedule_cron").get("schedule_cron"));
    read(bare ? root : root.get("tasks"));
    // Half of a WHERE clause or of a table's name can be valid, and delete other rows.
    if (kind == Kind.AGING && sqlText.endsInsideAValue(top)) {
      throw new IceliftException(
          Fault.USAGE,
          "%s, line %d: the file stops in the middle of a line, so it may have been cut off. If it is whole, end it with a line break."
              .formatted(file.name(), text.lines().count()));
    }
  }

  @Nullable String cron() {
    return cron;
  }

  Collection<Entry> entries() {
    return entries.values();
  }

  Optional<Entry> entry(String name) {
    return Optional.ofNullable(entries.get(Codes.fold(name)));
  }

  List<SubRow> rows() {
    return entries.values().stream().map(Entry::row).toList();
  }

  private @Nullable String cron(Setting place) {
    String text = YamlFile.text(place);
    if (text == null || text.equalsIgnoreCase("none")) {
      return text == null ? kind.cron : null;
    }
    if (place.checked(() -> Cron.parse(text)).next(Instant.now(), ZoneOffset.UTC).isEmpty()) {
      throw place.refusal("'" + text + "' never fires. Correct it, or write none.");
    }
    return text;
  }

  private void read(Setting tasks) {
    if (!(tasks.node() instanceof SequenceNode)) {
      throw tasks.refusal(
          "write a list, each entry after a dash: a statement, or a name and its sql.");
    }
    List<Setting> places = tasks.elements();
    if (places.size() > MainTask.MOST_SUB_TASKS) {
      throw tasks.refusal("more than the limit of " + MainTask.MOST_SUB_TASKS + " entries.");
    }
    for (Setting place : places) {
      int position = entries.size() + 1;
      SubRow row =
          place.node() instanceof MappingNode ? named(place, position) : statement(place, position);
      Entry first = entries.putIfAbsent(Codes.fold(row.subCode()), new Entry(row, place));
      if (first != null) {
        throw place.refusal(
            "the name '%s' is already given on line %d, ignoring case. Rename one."
                .formatted(row.subCode(), first.place().line()));
      }
    }
  }

  private SubRow statement(Setting place, int position) {
    String sql = sqlText.of(place);
    if (sql == null) {
      throw place.refusal("the entry is empty. Write a statement, or remove it.");
    }
    return new SubRow(
        "statement_" + position,
        mainCode,
        null,
        null,
        null,
        sql,
        kind.processor,
        "1",
        String.valueOf(position),
        null,
        "0",
        null,
        null,
        null,
        null,
        null);
  }

  private SubRow named(Setting task, int position) {
    if (task.entries().keySet().stream().anyMatch(key -> key.matches("(?s)\\w+\\s+\\w.*"))) {
      throw task.refusal(SqlText.TAKEN_FOR_A_KEY);
    }
    task.allowing(
        "name",
        "sql",
        "source_table",
        "target_table",
        "incr_field",
        "custom_sql",
        "processor",
        "task_status",
        "sort_order",
        "depends_on",
        "fail_fast",
        "source_db",
        "key_fields",
        "write_mode",
        "partition_by",
        "options");
    Function<String, @Nullable String> cell = column -> YamlFile.text(task.get(column));
    return new SubRow(
        YamlFile.code(task.get("name")),
        mainCode,
        cell.apply("source_table"),
        cell.apply("target_table"),
        cell.apply("incr_field"),
        sqlText.of(sqlOf(task)),
        requireNonNullElse(cell.apply("processor"), kind.processor),
        flag(task.get("task_status"), "1"),
        requireNonNullElse(cell.apply("sort_order"), String.valueOf(position)),
        list(task.get("depends_on")),
        flag(task.get("fail_fast"), "0"),
        cell.apply("source_db"),
        list(task.get("key_fields")),
        cell.apply("write_mode"),
        list(task.get("partition_by")),
        YamlFile.options(task.get("options")));
  }

  private static Setting sqlOf(Setting task) {
    Setting column = task.get("custom_sql");
    if (column.node() != null && task.get("sql").node() != null) {
      throw column.refusal("means the same as sql. Remove one.");
    }
    return column.node() == null ? task.get("sql") : column;
  }

  /** As a number, which is all that the column takes. */
  private static String flag(Setting place, String otherwise) {
    String text = YamlFile.text(place);
    if (text != null && !text.matches("(?i)1|true|yes|on|0|false|no|off")) {
      throw place.refusal("write 1 (or true) for on, 0 (or false) for off.");
    }
    return text == null ? otherwise : text.matches("(?i)1|true|yes|on") ? "1" : "0";
  }

  private static @Nullable String list(Setting place) {
    return Cells.text(
        place.elements().stream()
            .map(YamlFile::text)
            .filter(Objects::nonNull)
            .collect(joining(", ")));
  }
}
