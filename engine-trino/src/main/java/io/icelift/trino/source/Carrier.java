package io.icelift.trino.source;

import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TrinoTypes;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * How a value crosses Trino's connector unchanged. The connectors round, wrap, pad or hide many
 * types, so the database sends those as text or plain numbers, and Trino reads them back.
 *
 * @param send the database's SQL around the column
 * @param receive Trino's SQL around what was sent; NULL for a value that the type cannot hold
 * @param checked whether there are such values
 */
record Carrier(
    Type type, UnaryOperator<String> send, UnaryOperator<String> receive, boolean checked) {

  /** Beyond this many microseconds from 1970, Trino's instants overflow. */
  private static final String FARTHEST = "2250000000000000000";

  /** Takes patterns in which {@code @} stands for the value. */
  static Carrier of(Type type, String send) {
    return new Carrier(type, around(send), sent -> Sql.cast(sent, type), false);
  }

  static Carrier checked(Type type, String send, String receive) {
    return new Carrier(type, around(send), around(receive), true);
  }

  /** For a value that is sent as text in ISO's or a number's usual form. */
  static Carrier parsed(Type type, String send) {
    return checked(type, send, "TRY_CAST(@ AS " + TrinoTypes.nameOf(type) + ")");
  }

  /** For a time that is sent as the text of its microseconds since 1970. */
  static Carrier micros(Types.TimestampType type, String send) {
    String instant =
        "IF(abs(TRY_CAST(@ AS decimal(30,0))) < %s, from_unixtime_nanos(TRY_CAST(@ AS decimal(30,0)) * 1000))"
            .formatted(FARTHEST);
    return checked(
        type,
        send,
        Sql.cast(type.shouldAdjustToUTC() ? instant : Sql.inZone(instant, ZoneOffset.UTC), type));
  }

  static UnaryOperator<String> around(String pattern) {
    return value -> pattern.replace("@", value);
  }
}
