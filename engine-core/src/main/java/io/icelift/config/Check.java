package io.icelift.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the option {@code checks}.
 *
 * @param name what reports call it
 */
public record Check(String name, Rule rule, Severity severity) {
  /** The variable by which a check's query reads the table. */
  public static final String TARGET = "target";

  /** What a check that does not hold does to its load. */
  public enum Severity {
    FAIL,
    WARN
  }

  /** What must be true of the table. */
  public sealed interface Rule {}

  public record NotNull(String column) implements Rule {}

  public record Unique(List<String> columns) implements Rule {
    public Unique {
      columns = List.copyOf(columns);
    }
  }

  public record AcceptedValues(String column, List<String> values) implements Rule {
    public AcceptedValues {
      values = List.copyOf(values);
    }
  }

  /**
   * Limits on the number of rows.
   *
   * @param maxDrop in percent of the rows before the load
   */
  public record RowCount(@Nullable Long min, @Nullable Long max, @Nullable BigDecimal maxDrop)
      implements Rule {}

  public record Freshness(String column, Duration maxAge) implements Rule {}

  /** A query that gives the wrong rows. */
  public record Sql(String query) implements Rule {}
}
