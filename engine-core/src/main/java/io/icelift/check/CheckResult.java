package io.icelift.check;

import static java.util.stream.Collectors.joining;

import io.icelift.engine.Sample;
import io.icelift.error.Excerpts;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a check came out.
 *
 * @param finding why, as sentences; empty for a plain pass
 * @param sample some of the rows that it found
 */
public record CheckResult(String check, Verdict verdict, String finding, Sample sample) {
  private static final int LONGEST_VALUE_SHOWN = 60;

  public enum Verdict {
    PASSED,
    /** It does not hold, and only warns. */
    WARNED,
    FAILED,
    /** It holds in a sample, which says nothing of the other rows. */
    PASSED_ON_SAMPLE,
    /** A sample cannot tell. */
    NOT_JUDGED
  }

  /** The finding, and a line for each row of the sample. */
  @Override
  public String toString() {
    return "Check "
        + check
        + ": "
        + finding
        + sample.rows().stream().map(row -> "\n  " + describe(row)).collect(joining());
  }

  private String describe(List<@Nullable Object> row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> sample.columns().get(i) + " = " + show(row.get(i)))
        .collect(joining(", "));
  }

  private static String show(@Nullable Object cell) {
    if (cell instanceof String text) {
      return "'" + Excerpts.cut(text, LONGEST_VALUE_SHOWN).replace("\n", "\\n") + "'";
    }
    if (cell instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return cell == null ? "NULL" : cell.toString();
  }
}
