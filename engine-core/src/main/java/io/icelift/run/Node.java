package io.icelift.run;

import static java.util.Objects.requireNonNull;

import io.icelift.store.Codes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A point in the dependency graph: a sub-task, or the moment when all writers of a table are done.
 * The latter keeps the edges as few as readers plus writers, not readers times writers.
 */
final class Node {
  private final @Nullable SubTask task;
  private final String name;
  private final int rank;
  private final List<Node> needs = new ArrayList<>();
  private final List<Node> neededBy = new ArrayList<>();

  private Node(@Nullable SubTask task, String name, int rank) {
    this.task = task;
    this.name = name;
    this.rank = rank;
  }

  /**
   * The sub-tasks by sort_order and code, followed by the tables that they read from each other.
   */
  static List<Node> graphOf(List<SubTask> tasks) {
    List<SubTask> sorted =
        tasks.stream()
            .sorted(
                Comparator.comparingInt((SubTask task) -> task.config().sortOrder())
                    .thenComparing(SubTask::code, String.CASE_INSENSITIVE_ORDER))
            .toList();
    List<Node> nodes = new ArrayList<>();
    Map<String, Node> byCode = new HashMap<>();
    Map<String, Node> tables = new TreeMap<>();
    for (SubTask task : sorted) {
      Node node = new Node(task, task.code(), nodes.size());
      nodes.add(node);
      byCode.putIfAbsent(Codes.fold(task.code()), node);
      task.writes()
          .forEach(
              table -> tables.computeIfAbsent(table, name -> new Node(null, name, -1)).need(node));
    }
    for (Node node : nodes) {
      SubTask task = requireNonNull(node.task);
      // What is not in this run counts as met. Bad SQL waits for nothing: it never runs, and the
      // writes that were guessed for it must not close a cycle.
      if (task.problems().stream().noneMatch(problem -> problem.column().equals("custom_sql"))) {
        task.config().dependsOn().forEach(code -> node.need(byCode.get(Codes.fold(code))));
      }
      // The writers of a table take turns, whether or not they also read it.
      task.reads().stream()
          .sorted()
          .filter(table -> !task.writes().contains(table))
          .forEach(table -> node.need(tables.get(table)));
    }
    // A check may well look at a table that is made from its own, or whose check looks back.
    for (Node node : nodes) {
      requireNonNull(node.task).consulted().stream()
          .sorted()
          .map(tables::get)
          .filter(table -> table != null && !table.waitsFor(node))
          .forEach(node::need);
    }
    nodes.addAll(tables.values());
    return nodes;
  }

  /** Null for a table. */
  @Nullable SubTask task() {
    return task;
  }

  String name() {
    return name;
  }

  /** Among nodes that could go next, the lowest does. */
  int rank() {
    return rank;
  }

  /** What must have succeeded before this. */
  List<Node> needs() {
    return needs;
  }

  List<Node> neededBy() {
    return neededBy;
  }

  Set<String> writes() {
    return task == null ? Set.of() : task.writes();
  }

  private boolean waitsFor(Node other) {
    Set<Node> seen = new HashSet<>();
    Deque<Node> open = new ArrayDeque<>(needs);
    while (!open.isEmpty() && !seen.contains(other)) {
      Node next = open.remove();
      if (seen.add(next)) {
        open.addAll(next.needs);
      }
    }
    return seen.contains(other);
  }

  private void need(@Nullable Node other) {
    if (other != null) {
      needs.add(other);
      other.neededBy.add(this);
    }
  }
}
