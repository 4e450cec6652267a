package io.icelift.cli.output;

import io.icelift.lineage.LineageGraph;
import io.icelift.lineage.LineageGraph.Link;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lineage graph as two tables of steps. */
public final class LineageText {
  private LineageText() {}

  public static String of(LineageGraph graph) {
    String subject = Text.safeLine(name(graph.table(), graph.column()));
    boolean columns = graph.column() != null;
    return section("Upstream of " + subject, graph.upstream(), columns)
        + "\n\n"
        + section("Downstream of " + subject, graph.downstream(), columns);
  }

  private static String section(String title, List<Link> links, boolean columns) {
    if (links.isEmpty()) {
      return title + ": nothing.";
    }
    Table table =
        columns
            ? Table.of("step", "from", "to", "sub-task", "how")
            : Table.of("step", "from", "to", "sub-task");
    for (Link link : links) {
      // A table shows only the cells that it has a header for.
      table.add(
          link.depth(),
          link.sourceTable() == null ? "-" : name(link.sourceTable(), link.sourceColumn()),
          name(link.targetTable(), link.targetColumn()),
          link.mainCode() + "/" + link.subCode(),
          link.how() == null ? "columns unknown" : Text.of(link.how()));
    }
    return title + "\n" + table.alignRight(0);
  }

  private static String name(String table, @Nullable String column) {
    return column == null ? table : table + "." + column;
  }
}
