package io.icelift.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WordsTest {
  @Test
  void durationsAndSizesTakeTheUnitThatFits() {
    assertThat(LongStream.of(4_200, 187_000, 7_500_000).mapToObj(Words::duration))
        .containsExactly("4.2s", "3m07s", "2h05m");
    assertThat(LongStream.of(0, 999, 1000, 2_500_000, Long.MAX_VALUE).mapToObj(Words::size))
        .containsExactly("0 B", "999 B", "1.0 kB", "2.5 MB", "9.2 EB");
  }
}
