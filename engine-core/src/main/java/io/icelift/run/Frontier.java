package io.icelift.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which nodes may go next: those whose needs are done, and whose turn it is at every table
 * that they write.
 */
final class Frontier {
  private final Map<String, Deque<Node>> writers = new HashMap<>();
  private final Map<Node, Integer> obstacles = new HashMap<>();
  private final Set<Node> done = new HashSet<>();
  private final Queue<Node> ready;

  /**
   * @param nodes the writers of a table take their turns in this order
   * @param preference which of the ready nodes goes first
   */
  Frontier(List<Node> nodes, Comparator<Node> preference) {
    ready = new PriorityQueue<>(preference);
    for (Node node : nodes) {
      int count = node.needs().size();
      for (String table : node.writes()) {
        Deque<Node> queue = writers.computeIfAbsent(table, name -> new ArrayDeque<>());
        count += queue.isEmpty() ? 0 : 1;
        queue.add(node);
      }
      obstacles.put(node, count);
      if (count == 0) {
        ready.add(node);
      }
    }
  }

  /** Takes the next node; null if none is ready. */
  @Nullable Node poll() {
    return ready.poll();
  }

  /** Lets what waits for this node go on. The node may have gone out of its turn. */
  void finish(Node node) {
    done.add(node);
    node.neededBy().forEach(this::clearObstacle);
    for (String table : node.writes()) {
      Deque<Node> queue = requireNonNull(writers.get(table));
      if (node.equals(queue.peek())) {
        while (!queue.isEmpty() && done.contains(queue.element())) {
          queue.remove();
        }
        if (!queue.isEmpty()) {
          clearObstacle(queue.element());
        }
      }
    }
  }

  boolean isDone(Node node) {
    return done.contains(node);
  }

  /** A writer whose turn comes before that of a node that is waiting for its own. */
  Node writerAheadOf(Node node) {
    return node.writes().stream()
        .map(table -> requireNonNull(writers.get(table)).element())
        .filter(first -> !first.equals(node))
        .min(Comparator.comparingInt(Node::rank))
        .orElseThrow();
  }

  private void clearObstacle(Node node) {
    if (obstacles.merge(node, -1, Integer::sum) == 0) {
      ready.add(node);
    }
  }
}
