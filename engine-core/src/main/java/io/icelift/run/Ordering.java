package io.icelift.run;

import static java.util.Objects.requireNonNull;

import io.icelift.error.Excerpts;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts sub-tasks in the order of a serial run: dependencies first, then by sort_order. Writers of
 * one table keep their sort_order among themselves, unless a dependency demands otherwise.
 */
final class Ordering {
  private static final int MOST_LINKS_SHOWN = 20;

  private final List<Node> nodes;
  private final Frontier frontier;
  // Each node on the trail waits for the next. Kept from one standstill to another, to stay linear.
  private final List<Node> trail = new ArrayList<>();
  private final Map<Node, Integer> trailIndex = new HashMap<>();
  private final Map<Node, Deque<Node>> openNeeds = new HashMap<>();
  private int firstOpen;

  private Ordering(List<Node> nodes) {
    this.nodes = nodes;
    this.frontier = new Frontier(nodes, Comparator.comparingInt(Node::rank));
  }

  /**
   * Orders the graph of these sub-tasks.
   *
   * @throws IceliftException of {@link Fault#USAGE}, naming a cycle
   */
  static List<Node> of(List<SubTask> tasks) {
    return new Ordering(Node.graphOf(tasks)).sort();
  }

  private List<Node> sort() {
    List<Node> order = new ArrayList<>();
    while (order.size() < nodes.size()) {
      Node next = frontier.poll();
      if (next == null) {
        next = outOfTurn();
      }
      order.add(next);
      frontier.finish(next);
    }
    return order;
  }

  /**
   * Nothing is ready, so waiting goes round in a circle. Finds a node in it that only awaits its
   * turn.
   */
  private Node outOfTurn() {
    while (!trail.isEmpty() && frontier.isDone(trail.get(trail.size() - 1))) {
      retreat();
    }
    while (frontier.isDone(nodes.get(firstOpen))) {
      firstOpen++;
    }
    Node node = trail.isEmpty() ? nodes.get(firstOpen) : retreat();
    while (trailIndex.putIfAbsent(node, trail.size()) == null) {
      trail.add(node);
      Node need = openNeed(node);
      node = need != null ? need : frontier.writerAheadOf(node);
    }
    int start = requireNonNull(trailIndex.get(node));
    for (int i = trail.size() - 1; i >= start; i--) {
      Node candidate = trail.get(i);
      if (openNeed(candidate) == null) {
        while (trail.size() > i) {
          retreat();
        }
        return candidate;
      }
    }
    throw cycle(trail.subList(start, trail.size()));
  }

  private Node retreat() {
    Node last = trail.remove(trail.size() - 1);
    trailIndex.remove(last);
    return last;
  }

  private @Nullable Node openNeed(Node node) {
    Deque<Node> needs = openNeeds.computeIfAbsent(node, it -> new ArrayDeque<>(it.needs()));
    while (!needs.isEmpty() && frontier.isDone(needs.element())) {
      needs.remove();
    }
    return needs.peek();
  }

  private static IceliftException cycle(List<Node> cycle) {
    List<String> links = new ArrayList<>();
    for (int i = 0; i < cycle.size(); i++) {
      Node node = cycle.get(i);
      Node next = cycle.get((i + 1) % cycle.size());
      if (node.task() != null) {
        links.add(
            node.name()
                + (next.task() != null
                    ? " depends on " + next.name()
                    : " reads "
                        + next.name()
                        + ", which "
                        + cycle.get((i + 2) % cycle.size()).name()
                        + " writes"));
      }
    }
    return new IceliftException(
        Fault.USAGE,
        "Sub-tasks wait for each other in a cycle: "
            + Excerpts.clauses(links, MOST_LINKS_SHOWN)
            + ". Remove one of these dependencies, or move a sub-task to another main task.");
  }
}
