package io.icelift.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.store.Digests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** That a sub-task fills one table from another. */
public record Edge(String id, String mainCode, String subCode, Dataset source, Dataset target) {

  /**
   * A column's part in an edge.
   *
   * @param from empty for a column that is added
   * @param to empty where it decides on whole rows
   */
  public record Column(String from, String to, Derivation how) implements Comparable<Column> {
    @Override
    public int compareTo(Column other) {
      int order = to.compareTo(other.to);
      order = order != 0 ? order : from.compareTo(other.from);
      return order != 0 ? order : how.compareTo(other.how);
    }
  }

  /**
   * An edge with all that is known of it. Its id changes with any of that.
   *
   * @param columns empty if the engine does not tell them
   */
  public record Detail(Edge edge, List<Column> columns, @Nullable String sql) {
    public Detail {
      columns = List.copyOf(columns);
    }
  }

  /** Equal for all edges between the same two tables. */
  public String pairId() {
    return digest(List.of(source.folded(), target.folded()));
  }

  /** The edges of a sub-task, one for each source and target. */
  static List<Detail> of(String mainCode, String subCode, List<Flow> flows, @Nullable String sql) {
    Map<List<Dataset>, Set<Column>> pairs = new LinkedHashMap<>();
    for (Flow flow : flows) {
      columnsBySource(flow.from())
          .forEach(
              (source, columns) ->
                  pairs
                      .computeIfAbsent(List.of(source, flow.target()), pair -> new TreeSet<>())
                      .addAll(columns));
    }
    List<Detail> edges = new ArrayList<>();
    pairs.forEach(
        (pair, columns) -> {
          List<String> content = new ArrayList<>(List.of(mainCode, subCode, String.valueOf(sql)));
          pair.forEach(table -> content.add(table.toString()));
          columns.forEach(it -> content.addAll(List.of(it.from(), it.to(), it.how().name())));
          Edge edge = new Edge(digest(content), mainCode, subCode, pair.get(0), pair.get(1));
          edges.add(new Detail(edge, List.copyOf(columns), sql));
        });
    return edges;
  }

  private static Map<Dataset, List<Column>> columnsBySource(Provenance provenance) {
    List<Column> added = new ArrayList<>();
    provenance
        .columns()
        .forEach(
            (to, origins) -> {
              if (origins.isEmpty()) {
                added.add(new Column("", to, Derivation.ADDED));
              }
            });
    Map<Dataset, List<Column>> columns = new HashMap<>();
    provenance.tables().forEach(source -> columns.put(source, new ArrayList<>(added)));
    BiConsumer<String, Set<Origin>> use =
        (to, origins) ->
            origins.forEach(
                origin ->
                    columns
                        .computeIfAbsent(origin.table(), source -> new ArrayList<>())
                        .add(new Column(origin.column(), to, origin.how())));
    provenance.columns().forEach(use);
    use.accept("", provenance.rows());
    return columns;
  }

  private static String digest(List<String> parts) {
    return Digests.sha256(String.join("\0", parts).getBytes(UTF_8));
  }
}
