package io.icelift.maintain;

import io.icelift.error.Problem;
import io.icelift.load.Columns;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A time before which rows are aged out, as its column spells it.
 *
 * @param value in the format, or else in ISO's
 * @param format a {@link TimeFormat}, for a column of text or numbers
 * @param inclusive whether a row of that very time is aged out too
 */
public record TimeBound(
    NestedField column, String value, @Nullable String format, boolean inclusive) {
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
    return new TimeBound(column, value, format, false);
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

  @Override
  public String toString() {
    return column.name() + (inclusive ? " <= " : " < ") + value;
  }
}
