package io.icelift.store;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.SecretReferences;
import io.icelift.config.YamlNodes;
import io.icelift.error.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Masks the credentials in config rows, and puts them back where a masked row returns. */
public final class RowSecrets {
  private static final Pattern URL_LIKE = Pattern.compile("(?:jdbc:|\\b\\w+://)[^\\s'\"]+");
  private static final String PROBE = "maskedsecretprobe";

  private static final String STATEMENT_START =
      "(?:^|;)(?:[\\s\\uFEFF]++|--[^\\r\\n;]*+|/\\*[^;]*?\\*/)*+";

  /** In other SQL, {@code token = 'x'} is a condition, and {@code options} a column. */
  private static final Pattern SQL_WITH_SETTINGS =
      Pattern.compile(
          "(?i)\\b(?:OPTIONS|(?:TBL|DB)?PROPERTIES)\\s*+(?:\\(|--|/\\*)|\\bSET\\s++PROPERTIES\\b|"
              + STATEMENT_START
              + "(?:SET|CALL)\\b");

  /** Under these keys of YAML, {@code password} is the name of a column. */
  private static final Set<String> ABOUT_COLUMNS =
      Set.of("mask", "column_types", "add_columns", "checks", "replace_where", "schema");

  private RowSecrets() {}

  /** References such as <code>${env:NAME}</code> stay. */
  public static <R extends Record> R mask(ConfigTable<R> table, R row) {
    Map<String, String> cells = table.cells(row);
    cells.replaceAll((column, cell) -> mask(table, column, cell));
    return table.row(cells);
  }

  public static String mask(ConfigTable<?> table, String column, String cell) {
    return switch (table.name() + "." + column) {
      case "datasource.password" ->
          cell.isEmpty() || SecretReferences.isReference(cell) ? cell : Secrets.MASK;
      case "datasource.jdbc_url" -> Secrets.redactUrls(cell);
      case "datasource.options" -> maskUrls(Secrets.redactOptions(cell));
      case "main.options", "sub.options" -> maskYaml(maskUrls(cell));
      case "sub.custom_sql" -> maskSql(maskUrls(cell));
      default -> maskUrls(cell);
    };
  }

  /**
   * The cell with the secrets of the stored cell in place of its masks. A URL gets its secret back
   * only if the rest of it is unchanged.
   *
   * @return empty if a mask is left, which must not be stored
   */
  public static Optional<String> unmask(
      ConfigTable<?> table, String column, String cell, @Nullable String stored) {
    if (!hasMask(table, column, cell)) {
      return Optional.of(cell);
    }
    if (stored == null) {
      return Optional.empty();
    }
    if (Cells.trim(mask(table, column, stored)).equals(Cells.trim(cell))) {
      return Optional.of(stored);
    }
    Map<String, Set<String>> urls =
        URL_LIKE
            .matcher(stored)
            .results()
            .map(MatchResult::group)
            .collect(groupingBy(Secrets::redactUrls, toSet()));
    String restored =
        URL_LIKE
            .matcher(cell)
            .replaceAll(
                url -> {
                  Set<String> originals = urls.getOrDefault(url.group(), Set.of());
                  boolean known = url.group().contains(Secrets.MASK) && originals.size() == 1;
                  return Matcher.quoteReplacement(
                      known ? originals.iterator().next() : url.group());
                });
    return hasMask(table, column, restored) ? Optional.empty() : Optional.of(restored);
  }

  /** Stars count only where a secret would be masked: SQL has them in comments and strings too. */
  private static boolean hasMask(ConfigTable<?> table, String column, String cell) {
    if (!cell.contains(Secrets.MASK)) {
      return false;
    }
    if (column.equals("password")) {
      return Cells.trim(cell).equals(Secrets.MASK);
    }
    String probed = cell.replace(Secrets.MASK, PROBE);
    return mask(table, column, probed).split(PROBE, -1).length < probed.split(PROBE, -1).length;
  }

  private static String maskSql(String cell) {
    // Judged when masked, as it will be when it returns: else its stars could pass for a value.
    String masked = Secrets.redactSqlSettings(cell);
    if (SQL_WITH_SETTINGS.matcher(masked).find()) {
      return masked;
    }
    return cell.contains("table_properties") ? maskYaml(cell) : cell;
  }

  private static String maskYaml(String cell) {
    if (Secrets.redactOptions(cell).equals(cell)) {
      return cell;
    }
    int[] text = cell.codePoints().toArray();
    StringBuilder masked = new StringBuilder();
    int done = 0;
    for (NodeTuple entry : entries(cell)) {
      int start = entry.getValueNode().getStartMark().getIndex();
      int end = entry.getValueNode().getEndMark().getIndex();
      // The value of an alias stands elsewhere.
      if (entry.getKeyNode() instanceof ScalarNode key
          && ABOUT_COLUMNS.contains(Codes.fold(key.getValue()))
          && start >= Math.max(done, key.getEndMark().getIndex())) {
        masked.append(Secrets.redactOptions(new String(text, done, start - done)));
        masked.append(new String(text, start, end - start));
        done = end;
      }
    }
    return masked + Secrets.redactOptions(new String(text, done, text.length - done));
  }

  private static List<NodeTuple> entries(String yaml) {
    try {
      return YamlNodes.composeOptions(yaml) instanceof MappingNode map ? map.getValue() : List.of();
    } catch (IllegalArgumentException unreadable) {
      return List.of();
    }
  }

  /** Only within URLs: in SQL, {@code token=5} is a condition. */
  private static String maskUrls(String cell) {
    return cell.contains("://") || cell.contains("jdbc:")
        ? URL_LIKE
            .matcher(cell)
            .replaceAll(url -> Matcher.quoteReplacement(Secrets.redactUrls(url.group())))
        : cell;
  }
}
