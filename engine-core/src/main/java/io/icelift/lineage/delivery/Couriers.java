package io.icelift.lineage.delivery;

import io.icelift.engine.Threads;
import io.icelift.error.IceliftException;
import io.icelift.store.ConfigStore;
import io.icelift.store.Outbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Empties the outbox in the background, with a thread for each receiver. */
public final class Couriers implements AutoCloseable {
  private static final Duration LAST_CALL = Duration.ofMillis(1500);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);
  private static final Duration WHILE_ANOTHER_DELIVERS = Duration.ofMillis(100);
  private static final Logger LOG = LoggerFactory.getLogger(Couriers.class);

  private final Outbox outbox;
  private final List<Courier> couriers;
  private final CountDownLatch finishing = new CountDownLatch(1);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Map<Courier, Thread> threads = new HashMap<>();

  private Couriers(ConfigStore store, List<Receiver> receivers) {
    this.outbox = new Outbox(store);
    this.couriers = receivers.stream().map(receiver -> new Courier(outbox, receiver)).toList();
  }

  /** Keeps up with a run, so that little is left when it ends. */
  public static Couriers forRun(ConfigStore store, List<Receiver> receivers) {
    return new Couriers(store, receivers).start(Duration.ofMillis(500), problem -> {});
  }

  /** Takes what runs have left behind, and logs each new problem. */
  public static Couriers forServer(ConfigStore store, List<Receiver> receivers) {
    return new Couriers(store, receivers).start(Duration.ofSeconds(10), LOG::warn);
  }

  /** Tries every message once, due or not, however long that takes. */
  public static List<Delivery> deliverAll(ConfigStore store, List<Receiver> receivers) {
    Outbox outbox = new Outbox(store);
    List<Delivery> deliveries = new ArrayList<>();
    for (Receiver receiver : receivers) {
      long dropped = outbox.trim(receiver.name());
      outbox.makeDue(receiver.name());
      Courier courier = new Courier(outbox, receiver);
      boolean busy = courier.deliverDue() == Courier.End.ANOTHER_COURIER;
      deliveries.add(
          new Delivery(
              receiver.name(),
              courier.delivered(),
              outbox.count(receiver.name()),
              dropped,
              busy ? "Another process is delivering them." : courier.problem()));
    }
    return deliveries;
  }

  /** Drops the messages that are beyond the outbox's bounds, and says so. */
  public List<String> trim() {
    List<String> notices = new ArrayList<>();
    for (Courier courier : couriers) {
      long dropped = outbox.trim(courier.receiver());
      if (dropped > 0) {
        notices.add(
            "Dropped %d of the lineage messages for %s: the outbox keeps %s."
                .formatted(dropped, courier.receiver(), Outbox.BOUNDS));
      }
    }
    return notices;
  }

  /** Waits a moment for the last messages to get through, and says which did not. */
  public List<String> finish() {
    finishing.countDown();
    awaitThoseThatAnswer();
    close();
    List<String> notices = new ArrayList<>();
    try {
      for (Courier courier : couriers) {
        long waiting = outbox.count(courier.receiver());
        if (waiting > 0) {
          notices.add(
              "Lineage for %s waits in the outbox (%d): %s. The next run, icelift serve or icelift lineage --deliver sends it."
                  .formatted(
                      courier.receiver(),
                      waiting,
                      Objects.requireNonNullElse(courier.problem(), "the receiver is slow")));
        }
      }
    } catch (IceliftException e) {
      LOG.debug("Could not count the outbox", e);
    }
    return notices;
  }

  @Override
  public void close() {
    if (closed.getCount() == 0) {
      return;
    }
    closed.countDown();
    finishing.countDown();
    try {
      couriers.forEach(Courier::stop);
    } catch (IceliftException e) {
      LOG.debug("A claim on the outbox is left to expire", e);
    }
  }

  private Couriers start(Duration interval, Consumer<String> problems) {
    for (Courier courier : couriers) {
      threads.put(
          courier,
          Threads.start("icelift-" + courier.receiver(), () -> work(courier, interval, problems)));
    }
    return this;
  }

  private void awaitThoseThatAnswer() {
    long deadline = System.nanoTime() + LAST_CALL.toNanos();
    try {
      for (Courier courier : couriers) {
        if (!courier.isDownFor(LAST_CALL)) {
          TimeUnit.NANOSECONDS.timedJoin(threads.get(courier), deadline - System.nanoTime());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void work(Courier courier, Duration interval, Consumer<String> problems) {
    String reported = null;
    while (closed.getCount() > 0) {
      boolean last = finishing.getCount() == 0;
      Courier.End end = turn(courier);
      if (!Objects.equals(courier.problem(), reported)) {
        reported = courier.problem();
        problems.accept("Lineage for " + courier.receiver() + " waits in the outbox: " + reported);
      }
      if (!last) {
        Threads.await(finishing, end == Courier.End.RECEIVER_FAILED ? AFTER_FAILURE : interval);
      } else if (end == Courier.End.ANOTHER_COURIER) {
        Threads.await(closed, WHILE_ANOTHER_DELIVERS);
      } else {
        return;
      }
    }
  }

  private static Courier.End turn(Courier courier) {
    try {
      return courier.deliverDue();
    } catch (IceliftException e) {
      LOG.debug("The outbox is out of reach", e);
      return Courier.End.RECEIVER_FAILED;
    }
  }
}
