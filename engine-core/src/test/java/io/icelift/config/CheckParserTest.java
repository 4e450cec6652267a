package io.icelift.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.Check.Severity;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckParserTest {
  private final Cells cells = new Cells();

  @Test
  void readsEveryKind() {
    assertThat(
            parse(
                """
                - not_null: [a, "`b c`"]
                - {UNIQUE: "a, b", Severity: Warn}
                - accepted_values: {status: [NEW, " x ", 007, no]}
                - row_count: {min: 1, max_drop: 20%}
                - freshness: {ts: 2h}
                - {name: paid, sql: "SELECT * FROM ${target} WHERE amount < 0;"}
                """))
        .containsExactly(
            failing("not_null a", new Check.NotNull("a")),
            failing("not_null b c", new Check.NotNull("b c")),
            new Check("unique a, b", new Check.Unique(List.of("a", "b")), Severity.WARN),
            failing(
                "accepted_values status",
                new Check.AcceptedValues("status", List.of("NEW", " x ", "007", "no"))),
            failing("row_count", new Check.RowCount(1L, null, new BigDecimal(20))),
            failing("freshness ts", new Check.Freshness("ts", Duration.ofHours(2))),
            failing("paid", new Check.Sql("SELECT * FROM ${target} WHERE amount < 0")));
    assertThat(cells.problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          [{notnull: a}]                                     | Did you mean 'not_null'?
          [not_null]                                         | Write a list like
          [{not_null: a, unique: b}]                         | holds 2 checks
          [{not_null: []}]                                   | {not_null: customer_id}
          [{unique: a, severity: soft}]                      | Choose from: fail, warn
          [{accepted_values: {column: s, values: [A]}}]      | {accepted_values: {status: [NEW, PAID]}}
          [{accepted_values: {s: [A, null]}}]                | lists a null
          [{row_count: {max_drop: 0.2}}]                     | with its sign, like 20%
          [{row_count: {min: 5, max: 4}}]                    | min is above max
          [{row_count: {}}]                                  | write it like
          [{freshness: {ts: 2}}]                             | not a duration
          [{sql: 'SELECT * FROM iceberg.ods.t WHERE a < 0'}] | must read ${target}
          [{sql: 'DELETE FROM ${target}'}]                   | takes one query
          """)
  void refusesWhatItWouldHaveToGuess(String checks, String advice) {
    assertThat(parse(checks)).isEmpty();
    assertThat(cells.problems())
        .singleElement()
        .asString()
        .startsWith("options.checks 'entry 1': ")
        .contains(advice);
  }

  private List<Check> parse(String checks) {
    return OptionValues.parse("checks:\n" + checks.indent(2), cells).checks();
  }

  private static Check failing(String name, Check.Rule rule) {
    return new Check(name, rule, Severity.FAIL);
  }
}
