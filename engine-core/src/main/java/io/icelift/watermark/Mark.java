package io.icelift.watermark;

import io.icelift.engine.RowCursor;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A value of an {@code incr_field}.
 *
 * @param value in Iceberg's physical encoding: the integer, days or microseconds
 */
public record Mark(Kind kind, long value) implements Serializable {
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private static final DateTimeFormatter TEXT =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.MICRO_OF_SECOND, 0, 6, true)
          .toFormatter(Locale.ROOT);

  private static final DateTimeFormatter TYPED =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[uuuu-MM-dd][uuuuMMdd][['T'][ ]")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXX][X]]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  public enum Kind {
    INTEGER,
    DATE,
    /** A timestamp without a zone. */
    LOCAL_TIME,
    INSTANT;

    /** Empty for a type that cannot carry a watermark. */
    public static Optional<Kind> of(Type type) {
      return Optional.ofNullable(
          switch (type.typeId()) {
            case INTEGER, LONG -> INTEGER;
            case DECIMAL -> ((Types.DecimalType) type).scale() == 0 ? INTEGER : null;
            case DATE -> DATE;
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC() ? INSTANT : LOCAL_TIME;
            default -> null;
          });
    }
  }

  /** From a value as a {@link RowCursor} gives it. An integer past 2^63 gives the largest mark. */
  public static Mark of(Kind kind, Number value) {
    return new Mark(
        kind,
        value instanceof BigDecimal decimal
            ? decimal.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValueExact()
            : value.longValue());
  }

  /**
   * Reads a value as users type it.
   *
   * @param zone for an instant that is typed without an offset
   * @throws IllegalArgumentException saying what to type instead
   */
  public static Mark parse(Kind kind, String text, ZoneId zone) {
    try {
      if (kind == Kind.INTEGER) {
        return new Mark(kind, Long.parseLong(text.strip()));
      }
      var parsed =
          TYPED.parseBest(text.strip(), OffsetDateTime::from, LocalDateTime::from, LocalDate::from);
      if (parsed instanceof OffsetDateTime instant) {
        if (kind != Kind.INSTANT) {
          throw new IllegalArgumentException("the column has no zone. Leave the offset out.");
        }
        return new Mark(kind, DateTimeUtil.microsFromTimestamptz(instant));
      }
      LocalDateTime local =
          parsed instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) parsed;
      return new Mark(
          kind,
          switch (kind) {
            case DATE -> local.toLocalDate().toEpochDay();
            case INSTANT -> DateTimeUtil.microsFromInstant(local.atZone(zone).toInstant());
            default -> DateTimeUtil.microsFromTimestamp(local);
          });
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("the column is an integer. Give a whole number.", e);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "the column is a date or time. Write yyyy-MM-dd or 'yyyy-MM-dd HH:mm:ss'.", e);
    }
  }

  /** Null if there is none but nulls. */
  public static @Nullable Mark largest(Stream<@Nullable Mark> marks) {
    return marks.filter(Objects::nonNull).max(Comparator.comparingLong(Mark::value)).orElse(null);
  }

  /** Null if there is none but nulls. */
  public static @Nullable Mark smallest(Stream<@Nullable Mark> marks) {
    return marks.filter(Objects::nonNull).min(Comparator.comparingLong(Mark::value)).orElse(null);
  }

  /**
   * A date or time that a source's clock has reached. A zoneless column may keep either zone's
   * time, and taking the earlier only rereads more.
   */
  public static Mark present(
      Kind kind, Instant now, ZoneId businessZone, @Nullable ZoneId serverZone) {
    if (kind == Kind.INSTANT) {
      return new Mark(kind, DateTimeUtil.microsFromInstant(now));
    }
    LocalDateTime business = LocalDateTime.ofInstant(now, businessZone);
    LocalDateTime server = serverZone == null ? business : LocalDateTime.ofInstant(now, serverZone);
    LocalDateTime earlier = server.isBefore(business) ? server : business;
    return new Mark(
        kind,
        kind == Kind.DATE
            ? earlier.toLocalDate().toEpochDay()
            : DateTimeUtil.microsFromTimestamp(earlier));
  }

  /** An earlier date or time, rounded down. */
  public Mark minus(Duration duration) {
    long micros = TimeUnit.MICROSECONDS.convert(duration);
    return new Mark(
        kind, value + (kind == Kind.DATE ? Math.floorDiv(-micros, MICROS_PER_DAY) : -micros));
  }

  /** A date or time as a clock shows it; an instant as a UTC clock does. */
  public LocalDateTime toLocalDateTime() {
    return DateTimeUtil.timestampFromMicros(kind == Kind.DATE ? value * MICROS_PER_DAY : value);
  }

  /** Text that {@link #parse} reads back. An instant is in UTC and ends in Z. */
  @Override
  public String toString() {
    return switch (kind) {
      case INTEGER -> Long.toString(value);
      case DATE -> LocalDate.ofEpochDay(value).toString();
      case LOCAL_TIME -> TEXT.format(toLocalDateTime());
      case INSTANT -> TEXT.format(toLocalDateTime()) + "Z";
    };
  }
}
