package io.icelift.jdbc.dialect;

import io.icelift.jdbc.value.TextReader;
import io.icelift.jdbc.value.ValueReader;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Everything about reading one column.
 *
 * @param type a list's element id is a placeholder
 * @param sql the expression that is selected and compared
 * @param comparable whether the server compares it with a literal as Iceberg would
 * @param invalid null if the type holds every value of the column
 */
public record ColumnMapping(
    Type type, String sql, ValueReader reader, boolean comparable, @Nullable Invalid invalid) {
  static final int WIDEST_DECIMAL = 38;

  /**
   * How the server finds the values that the type cannot hold.
   *
   * @param all a test for all of them; null if there is none
   * @param lowest a test, which an index can answer, for those that sort before every valid value
   */
  public record Invalid(@Nullable String all, @Nullable String lowest) {
    static final Invalid UNTESTABLE = new Invalid(null, null);
  }

  /** Numbers, dates and timestamps are comparable; floats, and text under a collation, are not. */
  static ColumnMapping of(Type type, String sql, ValueReader reader) {
    boolean comparable =
        switch (type.typeId()) {
          case INTEGER, LONG, DECIMAL, DATE, TIMESTAMP -> true;
          default -> false;
        };
    return new ColumnMapping(type, sql, reader, comparable, null);
  }

  static ColumnMapping of(Type type, String sql, TextReader.Format format) {
    return of(type, sql, TextReader.of(format));
  }

  static ColumnMapping text(String sql) {
    return of(Types.StringType.get(), sql, TextReader.Format.TEXT);
  }

  /** Exact text where Iceberg has no decimal that wide. */
  static ColumnMapping decimal(String sql, int precision, int scale) {
    return precision > WIDEST_DECIMAL
        ? text(sql)
        : of(Types.DecimalType.of(precision, scale), sql, TextReader.decimal(precision, scale));
  }

  ColumnMapping withInvalid(Invalid values) {
    return new ColumnMapping(type, sql, reader, comparable, values);
  }

  ColumnMapping incomparable() {
    return new ColumnMapping(type, sql, reader, false, invalid);
  }
}
