package io.icelift.maintain;

import io.icelift.error.Problem;
import io.icelift.load.Columns;
import io.icelift.store.Codes;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A time before which rows are aged out, as its column spells it.
 *
 * @param value in the format, or else in ISO's
 * @param format a {@link TimeFormat}, for a column of text or numbers
 * @param inclusive whether a row of that very time is aged out too
 * @param setBy the sub-task that ages the table up to it
 */
public record TimeBound(
    NestedField column,
    String value,
    @Nullable String format,
    boolean inclusive,
    @Nullable String setBy)
    implements Serializable {
  private static final int YEARS_TO_A_PLACEHOLDER = 30;

  /** The bound that a retention gives now. */
  public static TimeBound of(
      Schema schema, String table, Maintenance.DeleteOlder rule, ZonedDateTime now) {
    NestedField column = Columns.require(schema, rule.timeField(), "options.time_field", table);
    Type type = column.type();
    ZonedDateTime time = rule.retention().cutoff(now);
    if (type.typeId() == Type.TypeID.DATE || type instanceof Types.TimestampType) {
      return at(column, null, time);
    }
    String is = column.name() + " of " + table + " is of type " + type;
    if (!needsFormat(type)) {
      throw new Problem(
              "options.time_field",
              rule.timeField(),
              is + ". Name a date, a timestamp, or text or a whole number that spells one.")
          .failure();
    }
    TimeFormat format = rule.format();
    if (format == null) {
      throw new Problem(
              "options.time_format",
              null,
              is + ". Say how it spells a time, like yyyyMMdd or epoch_millis.")
          .failure();
    }
    if (type.typeId() != Type.TypeID.STRING && !format.sortsAsNumber()) {
      throw new Problem(
              "options.time_format",
              format.toString(),
              is + ". Write a format of digits with the year first, like yyyyMMdd.")
          .failure();
    }
    return at(column, format.toString(), time);
  }

  public static TimeBound at(NestedField column, @Nullable String format, ZonedDateTime time) {
    String value;
    if (format != null) {
      value = TimeFormat.parse(format).write(time);
    } else if (column.type() instanceof Types.TimestampType timestamp) {
      value =
          (timestamp.shouldAdjustToUTC()
                  ? DateTimeFormatter.ISO_OFFSET_DATE_TIME
                  : DateTimeFormatter.ISO_LOCAL_DATE_TIME)
              .format(time);
    } else {
      value = time.toLocalDate().toString();
    }
    return new TimeBound(column, value, format, false, null);
  }

  /** Whether a column of this type can spell a time in a {@link TimeFormat}. */
  public static boolean needsFormat(Type type) {
    return type.typeId() == Type.TypeID.STRING
        || type.typeId() == Type.TypeID.INTEGER
        || type.typeId() == Type.TypeID.LONG
        || (type instanceof Types.DecimalType decimal && decimal.scale() == 0);
  }

  /** Later times, such as 9999-12-31, stand for "never": no sign that a table is being loaded. */
  public TimeBound placeholders() {
    return at(column, format, ZonedDateTime.now(ZoneOffset.UTC).plusYears(YEARS_TO_A_PLACEHOLDER));
  }

  public TimeBound by(String task) {
    return new TimeBound(column, value, format, inclusive, Codes.fold(task));
  }

  /** Whether a stored cutoff stands. Only the sub-task that set one may let its rows come back. */
  public boolean yieldsTo(TimeBound stored) {
    return !Objects.equals(setBy, stored.setBy)
        && column.name().equals(stored.column.name())
        && Objects.equals(format, stored.format)
        && firstKept() <= stored.firstKept();
  }

  /** The earliest time that stays, in the column's encoding or the format's. */
  public long firstKept() {
    return position() + (inclusive ? 1 : 0);
  }

  /** Throws an {@link IllegalArgumentException} if the value does not fit its format. */
  public long position() {
    if (format != null) {
      return Optional.ofNullable(TimeFormat.parse(format).read(value))
          .orElseThrow(() -> new IllegalArgumentException(value + " is not written as " + format));
    }
    if (column.type() instanceof Types.TimestampType timestamp) {
      return timestamp.shouldAdjustToUTC()
          ? DateTimeUtil.isoTimestamptzToMicros(value)
          : DateTimeUtil.isoTimestampToMicros(value);
    }
    return DateTimeUtil.isoDateToDays(value);
  }

  @Override
  public String toString() {
    return column.name() + (inclusive ? " <= " : " < ") + value;
  }
}
