package io.icelift.load;

import io.icelift.engine.SourceDescription;
import io.icelift.error.Problem;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Window;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The source column that {@code incr_field} names. */
record IncrColumn(String name, Mark.Kind kind) {
  private static final long MICROS_PER_SECOND = 1_000_000;

  static IncrColumn of(SourceDescription source, String incrField) {
    NestedField column = Columns.require(source.schema(), incrField, "incr_field", source.name());
    Mark.Kind kind =
        Mark.Kind.of(column.type())
            .orElseThrow(
                () ->
                    new Problem(
                            "incr_field",
                            incrField,
                            "is read as "
                                + column.type()
                                + ". Choose a date, timestamp or integer column that grows with every change.")
                        .failure());
    return new IncrColumn(column.name(), kind);
  }

  /** Both ends count, and a day given as the end of a time range counts whole. */
  Window backfill(@Nullable String from, @Nullable String to, ZoneId zone) {
    Mark first = from == null ? null : parse("--from", from, zone);
    Mark end = null;
    if (to != null) {
      boolean wholeDay = kind != Mark.Kind.INTEGER && !to.contains(":");
      Mark last = parse("--to", to, zone);
      if (wholeDay) {
        last = parse("--to", to.strip() + " 23:59:59.999999", zone);
      }
      end = new Mark(kind, last.value() == Long.MAX_VALUE ? last.value() : last.value() + 1);
    }
    if (first != null && end != null && first.value() >= end.value()) {
      throw new Problem("--from", from, "lies after --to. Swap them.").failure();
    }
    return new Window(name, first, end);
  }

  Mark parse(String option, String text, ZoneId zone) {
    try {
      return Mark.parse(kind, text, zone);
    } catch (IllegalArgumentException e) {
      throw new Problem(option, text, "does not fit incr_field " + name + ": " + e.getMessage())
          .failure();
    }
  }

  /** Before every value in ordinary use, yet a literal that every database accepts. */
  Mark earliest() {
    long day = LocalDate.of(1, 1, 3).toEpochDay();
    return new Mark(
        kind,
        switch (kind) {
          case INTEGER -> -Long.MAX_VALUE;
          case DATE -> day;
          case LOCAL_TIME, INSTANT -> Duration.ofDays(day).toSeconds() * MICROS_PER_SECOND;
        });
  }
}
