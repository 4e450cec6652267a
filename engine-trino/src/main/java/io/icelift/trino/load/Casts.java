package io.icelift.trino.load;

import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TrinoTypes;
import io.icelift.watermark.Mark;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Conversions that leave a value's meaning alone. Trino's own CAST rounds and cuts. */
final class Casts {
  private static final Set<TypeID> EXACT = Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.DECIMAL);

  private Casts() {}

  /**
   * A value in another type, or NULL if it cannot be that unchanged. Empty where Trino cannot be
   * made to answer as Spark does.
   *
   * @param asked whether {@code column_types} asks for it, and so for the nearest float
   */
  static Optional<String> convert(String value, Type from, Type to, boolean asked, ZoneId zone) {
    TypeID source = from.typeId();
    if (source == TypeID.UNKNOWN) {
      return Optional.of(Sql.cast(value, to));
    }
    if (isSame(from, to)) {
      return Optional.of(value);
    }
    String text = "CAST(" + value + " AS varchar)";
    boolean exact = EXACT.contains(source);
    boolean isText = source == TypeID.STRING;
    return Optional.ofNullable(
        switch (to.typeId()) {
          case STRING -> text(value, from);
          case BINARY -> isText ? "to_utf8(" + value + ")" : null;
          case UUID -> isText ? tried(value, to) : null;
          case BOOLEAN ->
              exact || isText
                  ? "CASE lower(%s) WHEN '1' THEN TRUE WHEN 'true' THEN TRUE WHEN '0' THEN FALSE WHEN 'false' THEN FALSE END"
                      .formatted(text)
                  : null;
          case INTEGER, LONG, DECIMAL ->
              isText
                  ? parsed(value, to)
                  : exact || source == TypeID.BOOLEAN ? reversible(value, from, to) : null;
          case FLOAT, DOUBLE -> floating(value, from, to, asked);
          case DATE, TIMESTAMP ->
              source == TypeID.DATE || source == TypeID.TIMESTAMP
                  ? time(value, from, to, zone)
                  : null;
          default -> null;
        });
  }

  static boolean isSame(Type from, Type to) {
    return from.typeId() != TypeID.UNKNOWN && TrinoTypes.nameOf(from).equals(TrinoTypes.nameOf(to));
  }

  private static @Nullable String text(String value, Type from) {
    return switch (from.typeId()) {
      case BOOLEAN, INTEGER, LONG, DECIMAL, DATE -> "CAST(" + value + " AS varchar)";
      case BINARY -> "IF(to_utf8(from_utf8(%1$s)) = %1$s, from_utf8(%1$s))".formatted(value);
      case TIMESTAMP ->
          "regexp_replace(%s, '\\.0*$|(\\.\\d*[1-9])0*$', '$1')%s"
              .formatted(
                  Sql.markText(value, Mark.Kind.of(from).orElseThrow()),
                  TrinoTypes.isInstant(from) ? " || 'Z'" : "");
      default -> null;
    };
  }

  private static String parsed(String text, Type to) {
    int scale = to instanceof Types.DecimalType decimal ? decimal.scale() : 0;
    return "IF(regexp_like(trim(%1$s), '\\A[-+]?(?=\\.?[0-9])[0-9]*(\\.[0-9]{0,%2$d}0*)?\\z'), %3$s)"
        .formatted(
            text, scale, tried(tried("trim(" + text + ")", Types.DecimalType.of(38, scale)), to));
  }

  private static @Nullable String floating(String value, Type from, Type to, boolean asked) {
    String near = Sql.cast(value, to);
    if (from.typeId() == TypeID.FLOAT || from.typeId() == TypeID.DOUBLE) {
      return asked
          ? "IF(is_finite(%1$s) OR NOT is_finite(%2$s), %1$s)".formatted(near, value)
          : reversible(value, from, to);
    }
    if (!asked || !(EXACT.contains(from.typeId()) || from.typeId() == TypeID.STRING)) {
      return null;
    }
    // By way of its text, which is what gives the nearest.
    String text = "trim(CAST(" + value + " AS varchar))";
    return "IF(regexp_like(%1$s, '[0-9.]\\z') AND is_finite(%2$s), %2$s)"
        .formatted(text, tried(text, to));
  }

  private static String time(String value, Type from, Type to, ZoneId zone) {
    Type zoneless = Types.TimestampType.withoutZone();
    String local = Sql.cast(TrinoTypes.isInstant(from) ? Sql.inZone(value, zone) : value, zoneless);
    if (!TrinoTypes.isInstant(to)) {
      return reversible(local, zoneless, to);
    }
    String instant = "TRY(with_timezone(%s, %s))".formatted(local, Sql.text(Sql.zoneName(zone)));
    return "IF(%s = %s, %s)".formatted(Sql.cast(instant, zoneless), local, instant);
  }

  private static String reversible(String value, Type from, Type to) {
    String cast = tried(value, to);
    return "IF(%s IS NOT DISTINCT FROM %s, %s)".formatted(tried(cast, from), value, cast);
  }

  private static String tried(String value, Type to) {
    return "TRY_CAST(" + value + " AS " + TrinoTypes.nameOf(to) + ")";
  }
}
