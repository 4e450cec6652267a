package io.icelift.lineage.delivery;

import io.icelift.config.Datasources;
import io.icelift.lineage.Edge;
import io.icelift.lineage.Report;
import java.util.Optional;

/**
 * A system that is told of lineage. Its messages wait in the outbox, so they hold no secret, and
 * another process may deliver them.
 */
public interface Receiver {
  /** Its key in the settings and in the outbox. */
  String name();

  /** What to tell it when a run or sub-task starts or ends. */
  default Optional<String> messageOn(Report report, Datasources datasources) {
    return Optional.empty();
  }

  /**
   * What to tell it when an edge is confirmed or gone. The message takes the place of any that
   * still waits for the same two tables.
   */
  default Optional<String> messageOn(Edge edge, Datasources datasources) {
    return Optional.empty();
  }

  /** May be given a message that it has had before. */
  void deliver(String message) throws Undelivered;
}
