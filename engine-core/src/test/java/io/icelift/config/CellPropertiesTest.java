package io.icelift.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.column.Mask;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Secrets;
import io.icelift.maintain.Retention;
import io.icelift.maintain.TimeFormat;
import io.icelift.run.BizDates;
import io.icelift.sql.SqlSyntax;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import net.jqwik.api.constraints.UniqueElements;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The parsers of config cells. For a longer search, set {@code jqwik.tries.default}. */
class CellPropertiesTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2024-05-01T12:00Z");
  private static final String SYNTAX =
      "a¦b¦1¦07¦99999999999¦ ¦\n¦\r¦\t¦.¦,¦;¦(¦)¦[¦]¦{¦}¦-¦*¦`¦\"¦'¦\\¦: ¦\u00A0¦\uFF0C¦\0¦\uD83E\uDDCA";

  @Property(seed = "1")
  void namesComeBackFromTheirQuotes(
      @ForAll @Size(min = 1, max = 4) @UniqueElements List<@From("names") String> names,
      @ForAll SqlSyntax syntax) {
    assertThat(Names.dotted(syntax.quoteName(names))).isEqualTo(names);
    assertThat(Names.list(names.stream().map(syntax::quoteName).collect(joining(" ,\r\n"))))
        .isEqualTo(names);
  }

  @Property(seed = "2")
  void partitionTermsComeBackInSparksAndTrinosOrder(
      @ForAll @Size(max = 4) List<@From("terms") PartitionTerm> terms, @ForAll boolean trino) {
    String text =
        terms.stream()
            .map(
                term -> {
                  String column = SqlSyntax.SPARK.quoteName(term.column());
                  return switch (term.kind()) {
                    case IDENTITY -> column;
                    case BUCKET, TRUNCATE ->
                        term.kind()
                            + (trino ? "(%1$s, %2$d)" : " (%2$d,%1$s)")
                                .formatted(column, term.width());
                    default -> term.kind() + (trino ? "(" : "s( ") + column + ")";
                  };
                })
            .collect(joining(", "));
    assertThat(PartitionTerms.parse(text)).isEqualTo(terms);
  }

  @Property(seed = "3")
  void aDurationIsTheSumOfItsTerms(@ForAll @IntRange(max = 2_000_000_000) int seconds) {
    Duration whole = Duration.ofSeconds(seconds);
    assertThat(
            Durations.parse(
                "%d Days %dh%d min %ds"
                    .formatted(
                        whole.toDays(),
                        whole.toHoursPart(),
                        whole.toMinutesPart(),
                        whole.toSecondsPart())))
        .isEqualTo(whole);
  }

  @Property(seed = "4")
  void aRangeOfDatesComesBack(
      @ForAll @IntRange(max = 2_000_000) int day, @ForAll @IntRange(max = 3659) int more) {
    LocalDate first = LocalDate.ofEpochDay(day);
    LocalDate last = first.plusDays(more);
    assertThat(BizDates.parse(first + " .." + last.format(DateTimeFormatter.BASIC_ISO_DATE)))
        .isEqualTo(new BizDates(first, last));
  }

  @Property(seed = "5")
  void aRangeOfShardsGivesEachNumberOnce(
      @ForAll @IntRange(max = 120) int first,
      @ForAll @IntRange(max = 20) int more,
      @ForAll @IntRange(min = 1, max = 4) int width) {
    String number = "%0" + width + "d";
    String range = "t_[" + number.formatted(first) + "-" + (first + more) + "]";
    assertThat(ShardPatterns.expand(List.of("db", range)))
        .isEqualTo(
            IntStream.rangeClosed(first, first + more)
                .mapToObj(each -> List.of("db", "t_" + number.formatted(each)))
                .toList());
  }

  @Property(seed = "6")
  void aGlobAgreesWithItsRegularExpression(
      @ForAll @Chars({'a', 'B', '*'}) @StringLength(max = 6) String glob,
      @ForAll @Chars({'A', 'b'}) @StringLength(max = 6) String name) {
    assertThat(ShardPatterns.glob(glob).test(name))
        .isEqualTo(name.matches("(?i)" + glob.replace("*", ".*")));
  }

  @Property(seed = "7")
  void aMaskIsFoundUnderItsColumn(
      @ForAll @CharRange(from = ' ', to = '~') @StringLength(max = 6) String middle,
      @ForAll Mask mask) {
    String column = "a" + middle + "z";
    SubTaskParser.Parsed parsed =
        SubTaskParserTest.parse(
            null, "options", "mask: {'%s': %s}".formatted(column.replace("'", "''"), mask));
    assertThat(parsed.problems()).isEmpty();
    assertThat(
            parsed.config().options().columnOptions().masks().get(column.toLowerCase(Locale.ROOT)))
        .isEqualTo(mask == Mask.NONE ? null : mask);
  }

  @Property(seed = "8")
  void anyCellGivesAConfigOrProblems(@ForAll("cells") String text) {
    ConfigTable.SUB.columns().forEach(column -> assertExplained(column, text));
  }

  @Property(seed = "9")
  void anyOptionGivesAConfigOrProblems(@ForAll("options") String text) {
    assertExplained("options", text);
  }

  @Property(seed = "10")
  void aTimeIsUsableOrRefusedWithARemedy(@ForAll("times") String text) {
    Cells cells = new Cells();
    cells.parse("a", text, it -> Instant.EPOCH.minusNanos(Durations.parse(it).toNanos()));
    cells.parse("b", text, it -> Retention.parse(it).cutoff(NOW));
    cells.parse("c", text, it -> TimeFormat.parse(it).write(NOW));
    assertExplained(cells.problems());
    try {
      assertThat(BizDates.parse(text).first().getYear()).isBetween(0, 9999);
    } catch (IceliftException refusal) {
      assertThat(refusal).hasMessageStartingWith("--biz-date");
    }
  }

  /** The time-out only ends a search that is quadratic or worse, which would take hours. */
  @ParameterizedTest
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      source_table | a              | ;      | b
      source_table | a              | [1-1]  | b
      source_db    | s              | *o     | b
      target_table | iceberg        | .a     | .b
      depends_on   | a              | ~ ~    | b
      partition_by | day            | (      | b
      custom_sql   | SELECT         | (      | b
      custom_sql   | SELECT         | /*     | b
      custom_sql   | SELECT '       | ${     | b'
      options      | columns:       | ~ [~   | b
      options      | ~timeout: ~    | 1s     | b
      options      | ~columns: ~    | ${env: | b
      options      | ~password: a~  | ~ ~    | b
      """)
  void aLongOrDeepCellIsReadInOnePass(String column, String start, String repeated, String end) {
    String cell = start + repeated.repeat(400_000 / repeated.length()) + end;
    assertExplained(column, cell);
    assertThat(Secrets.redactOptions(cell))
        .isEqualTo(start.startsWith("password") ? "password: \"***\"" : cell);
  }

  @Provide
  Arbitrary<String> names() {
    return Soup.of(SYNTAX + "¦\uFF08", 5).filter(name -> !name.isEmpty());
  }

  @Provide
  Arbitrary<PartitionTerm> terms() {
    return Combinators.combine(
            Arbitraries.of(PartitionTerm.Kind.class),
            names(),
            Arbitraries.integers().greaterOrEqual(1))
        .as(
            (kind, column, width) ->
                new PartitionTerm(
                    kind,
                    column,
                    kind == PartitionTerm.Kind.BUCKET || kind == PartitionTerm.Kind.TRUNCATE
                        ? width
                        : 0));
  }

  @Provide
  Arbitrary<String> cells() {
    return Soup.of(SYNTAX + "¦iceberg.¦shop¦bucket(¦day(¦[0-3]¦SELECT ¦/*¦*/¦${", 8);
  }

  @Provide
  Arbitrary<String> options() {
    return Combinators.combine(
            Arbitraries.of(TaskOptions.KEYS.stream().sorted().toList()),
            Arbitraries.of("%s: %s", "%s: [%s]", "%s: {a: %s}", "%s: [{%s}]", "{\"%s\": \"%s\"}"),
            Soup.of(
                SYNTAX
                    + "¦~¦&x ¦*x¦!!int ¦<<: ¦hash¦decimal(¦5m¦1e999¦%¦${env:¦${file:¦unique: ¦not_null: ¦row_count: ¦sql: ¦min: ¦max: ",
                6))
        .as((key, form, value) -> form.formatted(key, value));
  }

  @Provide
  Arbitrary<String> times() {
    return Soup.of(
        "0¦1¦9999999¦+¦-¦ ¦w¦d¦mo¦y¦ms¦yyyy¦MM¦dd¦'¦T¦2024¦-02¦-30¦0501¦..¦Z¦+999999999", 5);
  }

  private static void assertExplained(String column, String text) {
    assertExplained(SubTaskParserTest.parse(null, column, text).problems());
  }

  /** A library's own message would not end in a sentence. */
  private static void assertExplained(List<Problem> problems) {
    problems.forEach(problem -> assertThat(problem.toString()).containsPattern("[.?]\\z"));
  }
}
