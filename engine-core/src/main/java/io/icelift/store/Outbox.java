package io.icelift.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lineage messages that wait for their receivers. {@link LineageStore} adds them. Thread-safe. */
public final class Outbox {
  private static final int MOST_MESSAGES = 20_000;
  private static final Duration LONGEST_WAIT = Duration.ofDays(7);
  private static final Duration CLAIM = Duration.ofMinutes(1);

  /** The bounds in words. */
  public static final String BOUNDS =
      "the latest " + MOST_MESSAGES + " for " + LONGEST_WAIT.toDays() + " days";

  /**
   * @param subject unless it is null, the message takes the place of earlier ones on it
   */
  public record Message(String receiver, @Nullable String subject, String text) {}

  /**
   * @param attempts how often it has failed
   */
  public record Waiting(long id, int attempts) {}

  private final Sessions sessions;

  public Outbox(ConfigStore store) {
    this.sessions = store.sessions();
  }

  /** The oldest messages whose time has come, claimed or not. */
  public List<Waiting> due(String receiver, int limit) {
    return sessions.call(OutboxMapper.class, mapper -> mapper.due(receiver, limit));
  }

  /** The message's text; empty if another courier has it, or has had it. */
  public Optional<String> claim(long id, String courier) {
    return sessions.call(
        OutboxMapper.class,
        mapper ->
            mapper.claim(id, courier, CLAIM.toMillis()) == 1
                ? mapper.message(id)
                : Optional.empty());
  }

  public void remove(long id) {
    sessions.call(OutboxMapper.class, mapper -> mapper.remove(id));
  }

  /** Gives up the claim on a message that failed. */
  public void putBack(long id, String courier, Duration delay, String error) {
    sessions.call(
        OutboxMapper.class, mapper -> mapper.putBack(id, courier, delay.toMillis(), error));
  }

  public void release(String receiver, String courier) {
    sessions.call(OutboxMapper.class, mapper -> mapper.release(receiver, courier));
  }

  public void makeDue(String receiver) {
    sessions.call(OutboxMapper.class, mapper -> mapper.makeDue(receiver));
  }

  public long count(String receiver) {
    return sessions.call(OutboxMapper.class, mapper -> mapper.count(receiver));
  }

  /** Drops what is beyond the {@link #BOUNDS}, and tells how many that were. */
  public int trim(String receiver) {
    return sessions.transaction(
        mappers -> {
          OutboxMapper mapper = mappers.of(OutboxMapper.class);
          return mapper.removeOld(
              receiver,
              mapper.newestBeyond(receiver, MOST_MESSAGES).orElse(0L),
              Instant.now().minus(LONGEST_WAIT));
        });
  }
}
