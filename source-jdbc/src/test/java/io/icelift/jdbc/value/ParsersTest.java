package io.icelift.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.apache.iceberg.util.DateTimeUtil;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParsersTest {
  private static final long FIRST_DAY = -719_162;
  private static final long LAST_DAY = 2_932_896;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  @Property(seed = "1")
  void integersRoundTrip(@ForAll long value) {
    assertThat(Numbers.parseLong(Long.toString(value).getBytes(UTF_8))).isEqualTo(value);
  }

  @Property(seed = "2")
  void decimalsRoundTrip(
      @ForAll long unscaled,
      @ForAll @IntRange(max = 25) int scale,
      @ForAll @IntRange(max = 3) int widening) {
    BigDecimal value = BigDecimal.valueOf(unscaled, scale);
    assertThat(Numbers.parseDecimal(value.toPlainString().getBytes(UTF_8), 38, scale + widening))
        .isEqualTo(value.setScale(scale + widening));
  }

  @Property(seed = "3")
  void datesRoundTrip(@ForAll @LongRange(min = FIRST_DAY, max = LAST_DAY) long day) {
    assertThat((long) DateTimes.parseDays(LocalDate.ofEpochDay(day).toString().getBytes(UTF_8)))
        .isEqualTo(day);
  }

  @Property(seed = "4")
  void instantsRoundTripAtAnyOffset(
      @ForAll
          @LongRange(min = (FIRST_DAY + 1) * MICROS_PER_DAY, max = (LAST_DAY - 1) * MICROS_PER_DAY)
          long micros,
      @ForAll @IntRange(min = -57_600, max = 57_600) int offset) {
    String text =
        DateTimeUtil.timestamptzFromMicros(micros)
            .withOffsetSameInstant(ZoneOffset.ofTotalSeconds(offset))
            .format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSxxxxx", Locale.ROOT));
    assertThat(DateTimes.parseMicros(text.getBytes(UTF_8), 0)).isEqualTo(micros);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.234", "1000.00", "NaN"})
  void aDecimalIsNeverRounded(String text) {
    assertThatThrownBy(() -> Numbers.parseDecimal(text.getBytes(UTF_8), 5, 2))
        .isInstanceOf(InvalidValue.class);
  }
}
