package io.icelift.column;

import io.icelift.watermark.Mark;
import java.io.Serializable;
import org.apache.iceberg.types.Type;

/**
 * A column that has one value in all rows of a load.
 *
 * @param value a String, or else in Iceberg's physical encoding
 */
public record AddedColumn(String name, Type type, Serializable value, Kind kind)
    implements Serializable {
  /** What the value depends on. */
  public enum Kind {
    CONSTANT,
    /** The business date or a parameter. */
    VARIABLE,
    /** The clock or the run's id: a repeated run gives another value. */
    OF_THE_RUN
  }

  /** The value as people read it. */
  public String text() {
    return Mark.Kind.of(type)
        .map(of -> Mark.of(of, (Number) value).toString())
        .orElseGet(value::toString);
  }
}
