package io.icelift.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.Lookback;
import io.icelift.engine.Observation;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatermarkRulesTest {
  private static final Instant NOW = Instant.parse("2025-01-01T00:00:00Z");

  private static Mark mark(Mark.Kind kind, String text) {
    return Mark.parse(kind, text, ZoneOffset.UTC);
  }

  private static Watermark next(
      Watermark previous, Mark largest, Instant clock, Duration oldestTransaction) {
    return WatermarkRules.next(
        "c",
        previous,
        new Observation.Database(largest, largest, clock, oldestTransaction),
        Lookback.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({
    "LOCAL_TIME, 2024-05-01 10:00:05, 0, 2024-05-01 09:55:05",
    "LOCAL_TIME, 2024-05-01 10:00:05, 3600, 2024-05-01 08:55:04",
    "LOCAL_TIME, 2024-11-03 01:50:00, 0, 2024-11-03 00:45:00",
    "INSTANT, 2024-11-03 01:50:00Z, 0, 2024-11-03 01:45:00Z",
    "LOCAL_TIME, 2024-03-10 03:00:00, 0, 2024-03-10 01:55:00",
    "DATE, 2024-05-01, 0, 2024-04-30",
  })
  void theNextWindowStartsBeforeOpenTransactionsLookbackAndAFallBack(
      Mark.Kind kind, String largest, long age, String from) {
    Watermark watermark = next(null, mark(kind, largest), NOW, Duration.ofSeconds(age));
    assertThat(WatermarkRules.windowAfter(watermark, "c", Lookback.DEFAULT).from())
        .hasToString(from);
  }

  @Test
  void anIntegerStaysAtTheLastValueSeenBeforeTheOldestTransactionBegan() {
    Function<Integer, Mark> id = value -> new Mark(Mark.Kind.INTEGER, value);
    assertThat(next(null, id.apply(10), NOW, Duration.ofSeconds(1)).safeFrom()).isNull();

    Watermark quiet = next(null, id.apply(10), NOW, Duration.ZERO);
    Watermark busy = next(quiet, id.apply(20), NOW.plusSeconds(100), Duration.ofSeconds(50));
    Watermark stillOpen = next(busy, id.apply(30), NOW.plusSeconds(200), Duration.ofSeconds(150));
    Watermark younger = next(stillOpen, id.apply(40), NOW.plusSeconds(300), Duration.ofSeconds(5));
    assertThat(
            Stream.of(quiet, busy, stillOpen, younger)
                .map(watermark -> watermark.safeFrom().value()))
        .containsExactly(10L, 10L, 10L, 30L);
  }

  @Test
  void anEmptyWindowKeepsTheWatermark() {
    Watermark first = next(null, mark(Mark.Kind.DATE, "20240501"), NOW, Duration.ZERO);
    assertThat(next(first, null, NOW.plusSeconds(9), Duration.ofDays(3))).isEqualTo(first);
  }
}
