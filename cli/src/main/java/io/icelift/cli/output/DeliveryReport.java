package io.icelift.cli.output;

import io.icelift.lineage.delivery.Delivery;
import java.util.List;

/** What became of the lineage that waited in the outbox. */
public record DeliveryReport(List<Delivery> receivers) {
  @Override
  public String toString() {
    Table table =
        Table.of("receiver", "delivered", "waiting", "dropped", "problem").alignRight(1, 2, 3);
    receivers.forEach(
        it -> table.add(it.receiver(), it.delivered(), it.waiting(), it.dropped(), it.problem()));
    return table.toString();
  }
}
