package io.icelift.jdbc.dialect;

import io.icelift.watermark.Mark;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/** The text inside date and time literals. */
final class TimeText {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern(" HH:mm:ss.SSSSSS", Locale.ROOT);

  private TimeText() {}

  /** What a clock shows; for an instant, a clock at the given offset. */
  static LocalDateTime local(Mark value, ZoneOffset offset) {
    return switch (value.kind()) {
      case DATE -> LocalDate.ofEpochDay(value.value()).atStartOfDay();
      case INSTANT -> value.toLocalDateTime().plusSeconds(offset.getTotalSeconds());
      default -> value.toLocalDateTime();
    };
  }

  /** Empty outside the given years. */
  static Optional<String> within(int firstYear, int lastYear, Mark value, ZoneOffset offset) {
    return Optional.of(local(value, offset))
        .filter(time -> time.getYear() >= firstYear && time.getYear() <= lastYear)
        .map(time -> format(time.getYear(), time, value.kind()));
  }

  static String format(int year, LocalDateTime time, Mark.Kind kind) {
    String date =
        String.format(
            Locale.ROOT, "%04d-%02d-%02d", year, time.getMonthValue(), time.getDayOfMonth());
    return kind == Mark.Kind.DATE ? date : date + TIME.format(time);
  }

  /** The standard literal around text that is in UTC if it is an instant. */
  static String typed(Mark.Kind kind, String text, String era) {
    return switch (kind) {
      case DATE -> "DATE '" + text + era + "'";
      case INSTANT -> "TIMESTAMP WITH TIME ZONE '" + text + "+00:00" + era + "'";
      default -> "TIMESTAMP '" + text + era + "'";
    };
  }
}
