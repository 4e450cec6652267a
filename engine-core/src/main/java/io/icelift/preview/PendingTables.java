package io.icelift.preview;

import io.icelift.engine.TableOutlook;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lake tables that the sub-tasks planned so far would have written, by folded name. */
public final class PendingTables {
  /**
   * What is to come of a table.
   *
   * @param writer the last sub-task that writes it
   * @param reshaped its new columns; null if they stay, or cannot be told
   * @param unknown whether anything may have become of it
   */
  record Pending(String table, String writer, @Nullable TableOutlook reshaped, boolean unknown) {
    boolean staysAsItIs() {
      return reshaped == null && !unknown;
    }
  }

  private final Map<String, Pending> tables = new HashMap<>();

  /** A name that ends in a pattern stands for all of its namespace. */
  List<Pending> among(Collection<String> names) {
    return names.stream()
        .sorted()
        .flatMap(
            name ->
                name.contains("*")
                    ? tables.keySet().stream()
                        .filter(it -> it.startsWith(name.substring(0, name.lastIndexOf('.') + 1)))
                        .sorted()
                    : Stream.of(name))
        .map(tables::get)
        .filter(Objects::nonNull)
        .toList();
  }

  void add(String table, String writer, @Nullable TableOutlook reshaped, boolean unknown) {
    Pending earlier = tables.getOrDefault(table, new Pending(table, writer, null, false));
    tables.put(
        table,
        new Pending(
            table,
            writer,
            reshaped == null ? earlier.reshaped() : reshaped,
            unknown || earlier.unknown()));
  }
}
