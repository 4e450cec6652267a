package io.icelift.error;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thing wrong with a config row.
 *
 * @param column the config column, or {@code options.KEY}
 * @param value what it holds; null when the problem is that it is blank
 * @param message the cause, then the remedy
 */
public record Problem(String column, @Nullable String value, String message) {
  private static final int LONGEST_VALUE_SHOWN = 80;

  /** Fails a sub-task for all of these problems at once. */
  public static IceliftException failure(List<Problem> problems) {
    return new IceliftException(
        Fault.CONFIG, problems.stream().map(Problem::toString).collect(joining("\n")));
  }

  /**
   * Reads a value. If that throws an {@link IllegalArgumentException}, its message is the
   * problem's.
   */
  public static <T> T reading(String column, String value, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      throw new Problem(column, value, String.valueOf(e.getMessage())).failure();
    }
  }

  public IceliftException failure() {
    return failure(List.of(this));
  }

  @Override
  public String toString() {
    if (value == null) {
      return column + " is blank: " + message;
    }
    String masked = column.equals("custom_sql") ? Secrets.redactSql(value) : Secrets.redact(value);
    String line = masked.strip().replaceAll("\\s+", " ");
    String shown = Excerpts.cut(line, LONGEST_VALUE_SHOWN);
    return column + " '" + shown + "': " + message;
  }
}
