package io.icelift.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.store.PastLoad;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UsualCountsTest {
  private static final String WINDOW = "ts >= 2024-05-01";
  private static final String ALL = "all rows";
  private static final int DAY = 24 * 60;

  private final List<PastLoad> history = new ArrayList<>();
  private long minutes;

  @Test
  void aYearOfQuietWeekendsGrowthRerunsAndOutagesRaisesNoAlarm() {
    Random random = new Random(8);
    add(upsert(DAY, ALL, 5_000_000, 0));
    int unread = 0;
    for (int day = 0; day < 365; day++) {
      int changes =
          (int) ((day % 7 < 2 ? 200 : 3000) * (1 + day / 100.0) * (0.6 + random.nextDouble()));
      unread += changes;
      if (day % 90 > 80) {
        minutes += DAY;
        continue;
      }
      assertThat(add(upsert(DAY, WINDOW, unread, unread / 2))).as("day %d", day).isEmpty();
      unread = 0;
      if (day % 50 == 49) {
        assertThat(add(upsert(2, WINDOW, 1, 0))).as("rerun on day %d", day).isEmpty();
      }
    }
  }

  @Test
  void firstLoadsRereadsAndBackfillsAreNeitherHistoryNorFlagged() {
    add(upsert(DAY, ALL, 1_000_000, 0));
    for (int i = 0; i < 4; i++) {
      add(upsert(DAY, WINDOW, 1000 + i, 500));
    }
    assertThat(judge(upsert(DAY, WINDOW, 0, 0))).as("too little history").isEmpty();
    add(upsert(DAY, WINDOW, 1004, 500));
    assertThat(add(upsert(DAY, ALL, 900_000, 900_000))).isEmpty();
    LocalDate old = LocalDate.EPOCH.minusDays(9);
    assertThat(add(load("upsert", 1, WINDOW, 0, 0, 0, old, false))).isEmpty();
    assertThat(add(load("upsert", 1, WINDOW, 0, 700_000, 0, today(), true))).isEmpty();

    assertThat(judge(upsert(DAY, WINDOW, 3, 0)))
        .get()
        .asString()
        .startsWith(
            "Unusual row count: it wrote 3 rows, while its last 5 loads mostly wrote 1,000 to 1,004.");
    assertThat(judge(upsert(DAY, WINDOW, 60_000, 0))).isPresent();
    assertThat(judge(upsert(DAY, WINDOW, 2500, 0))).isEmpty();
    assertThat(judge(upsert(DAY, ALL, 0, 990_000))).get().asString().contains("lost 990,000 rows");
  }

  @Test
  void aReplaceIsJudgedByItsSizeAndOneOddLoadDoesNotHideTheNext() {
    for (int i = 0; i < 12; i++) {
      add(replace(1000 + i));
    }
    assertThat(judge(replace(700))).isEmpty();
    assertThat(judge(replace(2100))).isPresent();
    assertThat(add(replace(400))).get().asString().contains("it read 400 rows");
    assertThat(judge(replace(400))).isPresent();
  }

  private PastLoad upsert(int later, String window, long written, long deleted) {
    return load("upsert", later, window, 0, written, deleted, today(), false);
  }

  private PastLoad replace(long rows) {
    return load("replace", DAY, null, rows, rows, 1000, today(), false);
  }

  private PastLoad load(
      String mode,
      int later,
      String window,
      long read,
      long written,
      long deleted,
      LocalDate date,
      boolean ranged) {
    Instant start = Instant.ofEpochSecond(60 * (minutes + later));
    return new PastLoad("s", "t", start, mode, window, read, written, deleted, date, false, ranged);
  }

  private LocalDate today() {
    return LocalDate.ofEpochDay(minutes / DAY);
  }

  private Optional<String> judge(PastLoad load) {
    return new UsualCounts(
            history.subList(Math.max(0, history.size() - UsualCounts.RUNS), history.size()))
        .judge(load);
  }

  private Optional<String> add(PastLoad load) {
    Optional<String> warning = judge(load);
    history.add(load);
    minutes = load.startedAt().getEpochSecond() / 60;
    return warning;
  }
}
