package io.icelift.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.jdbc.value.TextReader.Format;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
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
    assertThat(parse(TextReader.of(Format.LONG), Long.toString(value))).isEqualTo(value);
  }

  @Property(seed = "2")
  void decimalsRoundTrip(
      @ForAll long unscaled,
      @ForAll @IntRange(max = 25) int scale,
      @ForAll @IntRange(max = 3) int widening) {
    BigDecimal value = BigDecimal.valueOf(unscaled, scale);
    BigDecimal widened = value.setScale(scale + widening);
    for (int precision : List.of(38, Math.max(widened.precision(), widened.scale()))) {
      assertThat(parse(TextReader.decimal(precision, widened.scale()), value.toPlainString()))
          .isEqualTo(widened);
    }
  }

  @Property(seed = "3")
  void datesRoundTrip(@ForAll @LongRange(min = FIRST_DAY, max = LAST_DAY) long day) {
    assertThat(parse(TextReader.of(Format.DATE), LocalDate.ofEpochDay(day).toString()))
        .isEqualTo((int) day);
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
    assertThat(parse(TextReader.of(Format.TIMESTAMP), text)).isEqualTo(micros);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.234", "1000.00", "NaN", "", "-"})
  void aDecimalIsNeverRounded(String text) {
    assertThatThrownBy(() -> parse(TextReader.decimal(5, 2), text))
        .isInstanceOf(InvalidValue.class);
  }

  /** Whole numbers are parsed between other cells, as they lie in the driver's buffer. */
  private static Object parse(TextReader reader, String text) {
    byte[] row = ("77" + text + ".5+01 BC").getBytes(UTF_8);
    return reader.isWhole()
        ? reader.box(reader.parseWhole(row, 2, 2 + text.length()))
        : reader.parse(text.getBytes(UTF_8));
  }
}
