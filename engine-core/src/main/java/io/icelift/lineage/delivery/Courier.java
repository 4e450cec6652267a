package io.icelift.lineage.delivery;

import io.icelift.store.Outbox;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one receiver's messages, oldest first. It claims each before sending it, and stops at
 * one that another courier has claimed, so that several keep the order and send nothing twice.
 */
final class Courier {
  private static final int PAGE = 50;
  private static final int ATTEMPTS_BEFORE_BLAME = 3;
  private static final Duration LONGEST_DELAY = Duration.ofHours(6);

  /** Why a turn ended. */
  enum End {
    /** No message is due. */
    DONE,
    ANOTHER_COURIER,
    RECEIVER_FAILED,
    STOPPED
  }

  private final Outbox outbox;
  private final Receiver receiver;
  private final String id = UUID.randomUUID().toString();
  private volatile boolean stopped;
  private volatile boolean holdsClaim;
  private volatile @Nullable String problem;
  private volatile @Nullable Instant troubledSince;
  private long delivered;

  Courier(Outbox outbox, Receiver receiver) {
    this.outbox = outbox;
    this.receiver = receiver;
  }

  String receiver() {
    return receiver.name();
  }

  long delivered() {
    return delivered;
  }

  @Nullable String problem() {
    return problem;
  }

  /** Whether the receiver has hung, or failed every attempt, for longer than this. */
  boolean isDownFor(Duration time) {
    Instant since = troubledSince;
    return since != null && since.plus(time).isBefore(Instant.now());
  }

  End deliverDue() {
    for (List<Outbox.Waiting> page = outbox.due(receiver(), PAGE);
        !page.isEmpty();
        page = outbox.due(receiver(), PAGE)) {
      for (Outbox.Waiting waiting : page) {
        if (stopped) {
          return End.STOPPED;
        }
        holdsClaim = true;
        Optional<String> message = outbox.claim(waiting.id(), id);
        boolean goOn = message.isPresent() && deliver(waiting, message.get());
        holdsClaim = false;
        if (!goOn) {
          return message.isPresent() ? End.RECEIVER_FAILED : End.ANOTHER_COURIER;
        }
      }
    }
    return End.DONE;
  }

  /** Leaves a message that is under way to the next courier, at the risk of its arriving twice. */
  void stop() {
    stopped = true;
    if (holdsClaim) {
      outbox.release(receiver(), id);
    }
  }

  /** Whether later messages are worth trying. */
  private boolean deliver(Outbox.Waiting waiting, String message) {
    if (troubledSince == null) {
      troubledSince = Instant.now();
    }
    Undelivered failure;
    try {
      receiver.deliver(message);
      failure = null;
    } catch (Undelivered e) {
      failure = e;
    } catch (RuntimeException | LinkageError e) {
      failure = Undelivered.refused(e.toString());
    }
    if (failure == null || failure.blame() == Undelivered.Blame.MESSAGE) {
      troubledSince = null;
    }
    if (failure == null) {
      outbox.remove(waiting.id());
      delivered++;
      return true;
    }
    String reason = String.valueOf(failure.getMessage());
    problem = reason;
    boolean stepsAside =
        switch (failure.blame()) {
          case RECEIVER -> false;
          case MESSAGE -> true;
          case EITHER -> waiting.attempts() + 1 >= ATTEMPTS_BEFORE_BLAME;
        };
    outbox.putBack(waiting.id(), id, stepsAside ? delayAfter(waiting) : Duration.ZERO, reason);
    return stepsAside;
  }

  private static Duration delayAfter(Outbox.Waiting waiting) {
    Duration delay = Duration.ofMinutes(1L << Math.min(waiting.attempts(), 10));
    return delay.compareTo(LONGEST_DELAY) < 0 ? delay : LONGEST_DELAY;
  }
}
