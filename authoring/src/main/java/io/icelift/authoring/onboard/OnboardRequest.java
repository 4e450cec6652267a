package io.icelift.authoring.onboard;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.config.Names;
import io.icelift.config.ShardPatterns;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.jdbc.dialect.TableOutline;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which tables to load, and where to.
 *
 * @param into a catalog and a namespace
 * @param schema the source's database or schema; null for the connection's own
 * @param tables names, in which a star stands for any text; empty for all. A view must be named in
 *     full.
 * @param name of each target, with <code>{table}</code> and, if wanted, <code>{db}</code>
 */
public record OnboardRequest(
    String sourceDb,
    String mainCode,
    String into,
    @Nullable String schema,
    List<String> tables,
    List<String> exclude,
    String name) {
  public static final String SAME_NAME = "{table}";

  public OnboardRequest {
    tables = tables.stream().map(Cells::trim).toList();
    exclude = exclude.stream().map(Cells::trim).toList();
    if (!name.replace("{table}", "t").replace("{db}", "d").matches("[\\p{L}\\p{N}_]+")
        || !name.contains(SAME_NAME)) {
      throw new IceliftException(
          Fault.USAGE,
          "--name '"
              + name
              + "' must hold {table}, and beside it only {db}, letters, digits and _. Write it like 'ods_{table}'.");
    }
    if (new Cells().parse("into", into, Names::dotted, List.of()).size() < 2) {
      throw new IceliftException(
          Fault.USAGE,
          "--into '" + into + "' is not a catalog and a namespace. Write it like iceberg.ods.");
    }
  }

  Predicate<String> selection() {
    Predicate<String> included = tables.isEmpty() ? table -> true : anyOf(tables);
    return included.and(anyOf(exclude).negate());
  }

  boolean namesInFull(String table) {
    return tables.stream().anyMatch(table::equalsIgnoreCase);
  }

  /** In lower case and without signs, as not every catalog and engine takes others. */
  String targetOf(TableOutline table) {
    String filled =
        name.replace("{db}", plain(requireNonNullElse(table.schema(), sourceDb)))
            .replace(SAME_NAME, plain(table.name()));
    return Cells.trim(into) + "." + filled;
  }

  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}_]", "_");
  }

  private static Predicate<String> anyOf(List<String> patterns) {
    List<Predicate<String>> globs = patterns.stream().map(ShardPatterns::glob).toList();
    return table -> globs.stream().anyMatch(glob -> glob.test(table));
  }
}
