package io.icelift.lineage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.Names;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import io.icelift.lineage.LineageGraph.Link;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.LineageStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers questions on the stored lineage. It needs no engine. Thread-safe. */
public final class LineageService {
  private static final Comparator<Edge> ORDER =
      Comparator.comparing(Edge::target)
          .thenComparing(Edge::source)
          .thenComparing(Edge::mainCode)
          .thenComparing(Edge::subCode);

  private final LineageStore store;

  public LineageService(ConfigStore config) {
    this.store = new LineageStore(config);
  }

  /**
   * The graph around a table or column.
   *
   * @param name TABLE or TABLE.COLUMN, in any case. Parts before the table's own name may be left
   *     out while only one table fits
   * @param depth the most steps to follow in each direction
   * @throws IceliftException of {@link Fault#USAGE} unless it names exactly one
   */
  public LineageGraph around(String name, int depth) {
    List<String> parts;
    try {
      parts = Names.dotted(name);
    } catch (IllegalArgumentException e) {
      throw new IceliftException(Fault.USAGE, "'" + name + "': " + e.getMessage(), e);
    }
    return new Search(store.edgesOfExistingRows()).around(parts, depth);
  }

  /** Where a walk stands. The column is null on a walk over tables. */
  private record Place(String foldedTable, @Nullable String foldedColumn) {
    static Place of(Dataset table, @Nullable String column) {
      return new Place(table.folded(), column == null ? null : Codes.fold(column));
    }
  }

  private final class Search {
    private final Map<String, Dataset> tables = new TreeMap<>();
    private final Map<String, List<Edge>> into;
    private final Map<String, List<Edge>> outOf;
    private final Map<Edge, List<Edge.Column>> columns = new HashMap<>();

    Search(List<Edge> edges) {
      edges.forEach(edge -> tables.putIfAbsent(edge.target().folded(), edge.target()));
      edges.forEach(edge -> tables.putIfAbsent(edge.source().folded(), edge.source()));
      this.into = edges.stream().collect(groupingBy(edge -> edge.target().folded()));
      this.outOf = edges.stream().collect(groupingBy(edge -> edge.source().folded()));
    }

    LineageGraph around(List<String> parts, int depth) {
      Optional<Dataset> whole = find(parts);
      Dataset table =
          whole
              .or(() -> find(parts.subList(0, parts.size() - 1)))
              .orElseThrow(() -> unknown(parts));
      String column = whole.isPresent() ? null : columnOf(table, parts.get(parts.size() - 1));
      Place start = Place.of(table, column);
      return new LineageGraph(
          table.toString(), column, walk(start, true, depth), walk(start, false, depth));
    }

    private List<Link> walk(Place start, boolean upwards, int mostSteps) {
      Set<Link> links = new LinkedHashSet<>();
      Set<Place> seen = new HashSet<>(Set.of(start));
      List<Place> frontier = List.of(start);
      for (int depth = 1; depth <= mostSteps && !frontier.isEmpty(); depth++) {
        List<Place> next = new ArrayList<>();
        for (Place place : frontier) {
          List<Edge> edges = (upwards ? into : outOf).getOrDefault(place.foldedTable(), List.of());
          for (Edge edge : edges.stream().sorted(ORDER).toList()) {
            for (Link link : linksOf(edge, place.foldedColumn(), upwards, depth)) {
              links.add(link);
              String column = upwards ? link.sourceColumn() : link.targetColumn();
              Place reached = Place.of(upwards ? edge.source() : edge.target(), column);
              if ((column != null || place.foldedColumn() == null) && seen.add(reached)) {
                next.add(reached);
              }
            }
          }
        }
        frontier = next;
      }
      return List.copyOf(links);
    }

    private List<Link> linksOf(Edge edge, @Nullable String column, boolean upwards, int depth) {
      String source = edge.source().toString();
      String target = edge.target().toString();
      boolean addedHere =
          upwards
              && column != null
              && columnsOf(edge).stream().anyMatch(it -> Codes.fold(it.to()).equals(column));
      if (column == null || (!addedHere && tellsNoSources(edge))) {
        return List.of(
            new Link(depth, source, null, target, null, null, edge.mainCode(), edge.subCode()));
      }
      return columnsOf(edge).stream()
          .filter(it -> Codes.fold(upwards ? it.to() : it.from()).equals(column))
          .map(
              it ->
                  new Link(
                      depth,
                      it.from().isEmpty() ? null : source,
                      it.from().isEmpty() ? null : it.from(),
                      target,
                      it.to().isEmpty() ? null : it.to(),
                      it.how(),
                      edge.mainCode(),
                      edge.subCode()))
          .toList();
    }

    private boolean tellsNoSources(Edge edge) {
      return columnsOf(edge).stream().allMatch(column -> column.how() == Derivation.ADDED);
    }

    private List<Edge.Column> columnsOf(Edge edge) {
      return columns.computeIfAbsent(edge, store::columnsOf);
    }

    /** As the lineage spells it. */
    private String columnOf(Dataset table, String typed) {
      List<Edge> writers = into.getOrDefault(table.folded(), List.of());
      List<Edge> readers = outOf.getOrDefault(table.folded(), List.of());
      TreeSet<String> known = new TreeSet<>();
      writers.forEach(edge -> columnsOf(edge).forEach(column -> known.add(column.to())));
      readers.forEach(edge -> columnsOf(edge).forEach(column -> known.add(column.from())));
      known.remove("");
      Optional<String> found = known.stream().filter(typed::equalsIgnoreCase).findFirst();
      if (found.isEmpty()
          && Stream.concat(writers.stream(), readers.stream()).noneMatch(this::tellsNoSources)) {
        throw new IceliftException(
            Fault.USAGE,
            "No sub-task is known to read or write a column '%s' of %s. %s"
                .formatted(typed, table, Suggestions.forName(typed, known)));
      }
      return found.orElse(typed);
    }

    private Optional<Dataset> find(List<String> parts) {
      if (parts.isEmpty()) {
        return Optional.empty();
      }
      Dataset typed = new Dataset(parts);
      if (tables.containsKey(typed.folded())) {
        return Optional.of(tables.get(typed.folded()));
      }
      List<Dataset> fitting = tables.values().stream().filter(it -> fits(it, typed)).toList();
      if (fitting.size() > 1) {
        throw new IceliftException(
            Fault.USAGE,
            "'%s' fits several tables. Name one in full: %s"
                .formatted(
                    typed,
                    fitting.stream().limit(12).map(Dataset::toString).collect(joining(", "))));
      }
      return fitting.stream().findFirst();
    }

    private IceliftException unknown(List<String> parts) {
      String typed = new Dataset(parts).toString();
      Collection<String> names =
          tables.values().stream()
              .map(table -> tail(table, parts.size()).toString())
              .collect(toSet());
      return new IceliftException(
          Fault.USAGE,
          "No lineage is recorded for '%s'. A sub-task's lineage is recorded when it succeeds. %s"
              .formatted(
                  typed, names.isEmpty() ? "None has yet." : Suggestions.forName(typed, names)));
    }
  }

  /** By its last parts, or as SQL names a datasource's table: without the database. */
  private static boolean fits(Dataset table, Dataset typed) {
    Dataset brief = new Dataset(List.of(table.system(), tail(table, 1).system()));
    return tail(table, typed.parts().size()).folded().equals(typed.folded())
        || brief.folded().equals(typed.folded());
  }

  private static Dataset tail(Dataset table, int parts) {
    int size = table.parts().size();
    return new Dataset(table.parts().subList(Math.max(0, size - parts), size));
  }
}
