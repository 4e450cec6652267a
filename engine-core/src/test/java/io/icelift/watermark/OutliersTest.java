package io.icelift.watermark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutliersTest {
  private static Mark mark(long value) {
    return new Mark(Mark.Kind.INTEGER, value);
  }

  @Test
  void aRowThatComesBetweenTheTwoLooksStaysAheadOfTheWatermark() {
    assertThat(Outliers.largestOther(mark(7), List.of(mark(9), mark(8), mark(7)), null))
        .isEqualTo(mark(7));
  }

  /** Counters with wide steps, epoch milliseconds and snowflake ids, with long pauses. */
  @ParameterizedTest
  @CsvSource({"0, 100000", "1700000000000, 40000000000", "1000000000000000, 9000000000000000"})
  void sparseValuesNeverHoldTheWatermarkMoreThanAHundredRowsBack(long first, long widestStep) {
    Random random = new Random(first);
    List<Mark> falling = new ArrayList<>(List.of(mark(first)));
    Watermark stored = new Watermark("id", mark(first), mark(first), null, null);
    for (int run = 0; run < 200; run++) {
      for (int rows = random.nextInt(8); rows > 0; rows--) {
        falling.add(0, mark(falling.get(0).value() + 1 + random.nextLong(widestStep)));
      }
      int held = falling.indexOf(stored.largest());
      List<Mark> top = falling.subList(0, Math.min(held + 1, Outliers.LOOKED_AT));
      Mark next = Objects.requireNonNull(Outliers.largestOther(top.get(0), top, stored));
      assertThat(falling.indexOf(next)).isBetween(0, Math.min(held, 100));
      stored = new Watermark("id", next, next, null, null);
    }
  }
}
