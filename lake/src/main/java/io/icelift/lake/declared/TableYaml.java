package io.icelift.lake.declared;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Names;
import io.icelift.config.TableName;
import io.icelift.config.UnreadableYaml;
import io.icelift.config.YamlNodes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.Node;

/** Reads table files. */
public final class TableYaml {
  private static final int MOST_TABLES = 2000;
  private static final int MOST_PROBLEMS_SHOWN = 50;
  // Between braces, YAML takes no square bracket in an unquoted value.
  private static final Pattern BARE_BRACKETS =
      Pattern.compile(
          "(?i)([{,]\\s*+(?:transform|type):\\h++(?:bucket|truncate|fixed))\\[(\\d++)](?=\\s*+[,}])");

  private final Set<String> catalogs;
  private final ZoneId zone;

  /** Takes the zone of defaults that are instants and have no offset. */
  public TableYaml(Set<String> catalogs, ZoneId zone) {
    this.catalogs = Set.copyOf(catalogs);
    this.zone = zone;
  }

  /**
   * The tables of a batch, of which there is at least one.
   *
   * @throws IceliftException of {@link Fault#CONFIG}, with a line for each problem
   */
  public List<DeclaredTable> read(List<TableFile> files) {
    List<String> problems = new ArrayList<>();
    Map<String, Place> seen = new HashMap<>();
    List<DeclaredTable> tables = new ArrayList<>();
    for (TableFile file : files) {
      try {
        read(file, seen, tables, problems);
      } catch (IceliftException e) {
        problems.add(e.getMessage());
      }
    }
    if (!problems.isEmpty()) {
      int more = problems.size() - MOST_PROBLEMS_SHOWN;
      throw new IceliftException(
          Fault.CONFIG,
          problems.stream().limit(MOST_PROBLEMS_SHOWN).collect(joining("\n"))
              + (more > 0 ? "\n... and " + more + " more." : ""));
    }
    return tables;
  }

  /**
   * A table's name, with or without its catalog.
   *
   * @throws IllegalArgumentException saying what to write instead
   */
  public TableName name(String text) {
    List<String> parts = new ArrayList<>(Names.dotted(text));
    // Catalogs build the table's location from its name.
    if (parts.stream()
        .anyMatch(part -> part.matches("(?s).*[/\\\\:;.\\p{Cntrl}].*") || part.length() > 255)) {
      throw new IllegalArgumentException(
          "a part of the name is too long, or holds / \\ : ; or a dot. Rename it.");
    }
    if (catalogs.isEmpty()) {
      throw new IllegalArgumentException("the settings have no catalog. Add one under catalogs.");
    }
    if (parts.size() == 2 && catalogs.size() == 1) {
      parts.add(0, catalogs.iterator().next());
    }
    if (parts.size() < 3) {
      throw new IllegalArgumentException(
          catalogs.size() == 1
              ? "write namespace.table, like ods.customers."
              : "write catalog.namespace.table, as there are several catalogs: "
                  + String.join(", ", new TreeSet<>(catalogs))
                  + ".");
    }
    String typed = parts.get(0);
    parts.set(
        0,
        catalogs.stream()
            .filter(typed::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        typed
                            + " is not a catalog in the settings. "
                            + Suggestions.forName(typed, catalogs))));
    return TableName.of(parts);
  }

  /**
   * A file's documents as {@link #read} sees them, with merge keys left in place.
   *
   * @throws IceliftException if {@link #read} would refuse the whole file
   */
  public static List<Node> documents(TableFile file) {
    return compose(file.name(), textOf(file));
  }

  private static String textOf(TableFile file) {
    // Files that were joined bring their byte-order marks along.
    return file.text().replaceAll("(?m)^\\uFEFF", "").replaceAll("\\r\\n?", "\n");
  }

  private void read(
      TableFile file, Map<String, Place> seen, List<DeclaredTable> tables, List<String> problems) {
    String text = textOf(file);
    List<Place> documents = Place.documents(file, compose(file.name(), text));
    if (documents.isEmpty()) {
      throw new IceliftException(
          Fault.CONFIG, file.name() + " declares no table. Give table_name and schema.");
    }
    int[] characters = text.codePoints().toArray();
    for (Place document : documents) {
      if (seen.size() == MOST_TABLES) {
        throw document.refusal("a batch holds at most " + MOST_TABLES + " tables. Split it.");
      }
      try {
        Function<String, Place> keys =
            document.fields(
                "table_name",
                "schema",
                "partition_spec",
                "sort_order",
                "key",
                "table_properties",
                "spark_readable");
        Place named = keys.apply("table_name");
        TableName name = named.checked(() -> name(named.requiredText()));
        Place first = seen.putIfAbsent(name.folded(), named);
        if (first != null) {
          throw named.refusal(name + " is declared twice (first at " + first + "). Remove one.");
        }
        Mark start = document.node().getStartMark();
        int length = document.node().getEndMark().getIndex() - start.getIndex();
        String yaml =
            " ".repeat(start.getColumn()) + new String(characters, start.getIndex(), length);
        table(name, keys, yaml, problems).ifPresent(tables::add);
      } catch (IceliftException e) {
        problems.add(e.getMessage());
      }
    }
  }

  private Optional<DeclaredTable> table(
      TableName name, Function<String, Place> keys, String yaml, List<String> problems) {
    int problemsBefore = problems.size();
    ColumnsYaml columns = new ColumnsYaml(zone, problems);
    Place list = keys.apply("schema").fields("columns").apply("columns");
    Types.StructType struct = columns.struct(list);
    if (problems.size() > problemsBefore) {
      return Optional.empty();
    }
    LayoutYaml layout =
        new LayoutYaml(list.checked(() -> new Schema(struct.fields())), columns.deprecated());
    Map<String, String> properties = new HashMap<>();
    keys.apply("table_properties")
        .entries()
        .forEach(
            (key, place) -> {
              String value = place.text();
              if (value == null) {
                throw place.refusal("has no value. Give it one, or remove it.");
              }
              properties.put(key, place.checked(() -> PropertyRules.check(key, value)));
            });
    return Optional.of(
        new DeclaredTable(
            name,
            layout.keyed(keys.apply("key")),
            layout.spec(keys.apply("partition_spec")),
            keys.apply("sort_order").isPresent()
                ? layout.sortOrder(keys.apply("sort_order"))
                : null,
            keys.apply("key").isPresent(),
            properties,
            columns.renamedFrom(),
            columns.deprecated(),
            keys.apply("spark_readable").flag(true),
            yaml));
  }

  private static List<Node> compose(String file, String text) {
    try {
      return YamlNodes.documents(text, YamlNodes.Limits.USUAL);
    } catch (UnreadableYaml e) {
      String rounded = BARE_BRACKETS.matcher(text).replaceAll("$1($2)");
      if (e.isSyntaxError() && !rounded.equals(text)) {
        return compose(file, rounded);
      }
      boolean flattened = e.isSyntaxError() && !text.contains("\n") && text.contains("columns:");
      throw new IceliftException(
          Fault.CONFIG,
          flattened
              ? file
                  + " is not valid YAML, and has no line breaks. With curl, send a file by --data-binary, not by -d."
              : e.in(file),
          e);
    }
  }
}
