package io.icelift.server.schedule;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import io.icelift.config.Cells;
import io.icelift.config.Cron;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.error.IceliftException;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.Firings;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands each firing to one caller, however many processes ask. A schedule counts from when it is
 * first seen switched on, and firings that nobody asked for in time count as one.
 */
public final class Schedules {
  private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);

  private final Firings firings;
  private final Clock clock;
  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  /** Schedules are read in the clock's zone. */
  public Schedules(ConfigStore store, Clock clock) {
    this.firings = new Firings(store);
    this.clock = clock;
  }

  /**
   * A main task whose time has come. Both times are by the wall clock.
   *
   * @param first the earliest firing that nobody has claimed
   * @param latest the last one so far
   */
  record Due(
      String mainCode, LocalDateTime first, LocalDateTime latest, Firings.Mark mark, Instant now) {}

  /** Fires those of the selected main tasks whose time has come. Both take a main code. */
  public void fireDue(Predicate<String> selected, Consumer<String> fire) {
    for (Due due : due(selected)) {
      if (claim(due)) {
        fire.accept(due.mainCode());
      }
    }
  }

  /** Those that have waited longest come first. */
  List<Due> due(Predicate<String> selected) {
    Map<String, Firings.Mark> marks =
        firings.marks().stream().collect(toMap(Firings.Mark::mainKey, identity()));
    List<Due> due = new ArrayList<>();
    for (MainRow main : firings.mainRows()) {
      String code = Cells.trim(main.mainCode());
      if (!selected.test(code)) {
        continue;
      }
      String cron =
          isSwitchedOff(main) ? "" : requireNonNullElse(Cells.text(main.scheduleCron()), "");
      Firings.Mark mark = marks.get(Codes.fold(code));
      Instant now = clock.instant();
      if (mark == null) {
        firings.begin(Codes.fold(code), cron, now);
      } else if (!mark.cron().equals(cron)) {
        firings.move(mark, cron, now);
      } else if (!cron.isEmpty()) {
        dueAt(code, mark, now).ifPresent(due::add);
      }
    }
    due.sort(Comparator.comparing(Due::first));
    return due;
  }

  /** Whether this caller is the one to run it. */
  boolean claim(Due due) {
    return firings.claim(due.mark(), due.now());
  }

  /** Whether the main task's {@code task_status} is 0. */
  public boolean isPaused(String mainCode) {
    return firings.mainRows().stream()
        .anyMatch(
            main ->
                Codes.fold(main.mainCode()).equals(Codes.fold(mainCode)) && isSwitchedOff(main));
  }

  private Optional<Due> dueAt(String code, Firings.Mark mark, Instant now) {
    try {
      Cron cron = Cron.parse(mark.cron());
      ZoneId zone = clock.getZone();
      return cron.next(mark.handledUntil(), zone)
          .filter(time -> !time.isAfter(now))
          .map(time -> LocalDateTime.ofInstant(time, zone))
          .map(
              first ->
                  new Due(
                      code,
                      first,
                      cron.latest(now, zone).filter(first::isBefore).orElse(first),
                      mark,
                      now));
    } catch (IllegalArgumentException e) {
      if (reported.add(code + " " + mark.cron())) {
        LOG.error("{} is not fired, as its schedule_cron is bad: {}", code, e.getMessage());
      }
      return Optional.empty();
    }
  }

  private static boolean isSwitchedOff(MainRow main) {
    try {
      return MainTask.parse(main).isEmpty();
    } catch (IceliftException badRow) {
      // Its run fails, and so tells people.
      return false;
    }
  }
}
