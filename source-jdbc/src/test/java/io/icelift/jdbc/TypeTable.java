package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.read;
import static java.util.stream.Collectors.joining;

import io.icelift.testkit.ScratchDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;

/** A table with a column for each case, which must be described and read as the case says. */
final class TypeTable {
  private record Case(String sqlType, String icebergType, List<String> literalsAndValues) {}

  private final List<Case> cases = new ArrayList<>();

  /** Each literal is followed by the value that must arrive. NULL is always tried too. */
  TypeTable add(String sqlType, String icebergType, String... literalsAndValues) {
    cases.add(new Case(sqlType, icebergType, List.of(literalsAndValues)));
    return this;
  }

  void create(ScratchDatabase database, String setup) {
    String columns =
        IntStream.range(0, cases.size())
            .mapToObj(i -> "c" + i + " " + cases.get(i).sqlType())
            .collect(joining(", "));
    String rows =
        IntStream.range(0, height())
            .mapToObj(row -> "(" + row + ", " + String.join(", ", cells(row, 0)) + ")")
            .collect(joining(", "));
    database.execute(
        setup,
        "CREATE TABLE typed (id INT PRIMARY KEY, " + columns + ")",
        "INSERT INTO typed VALUES " + rows);
  }

  void verify(Fixture fixture) {
    JdbcTable table = fixture.open("typed");
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < cases.size(); i++) {
      int column = i;
      String sqlType = cases.get(i).sqlType();
      softly
          .assertThat(table.description().schema().findType("c" + i))
          .as(sqlType)
          .hasToString(cases.get(i).icebergType());
      softly
          .assertThat(read(table, columns("id", "c" + i)))
          .as(sqlType)
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, height())
                  .mapToObj(row -> row + "|" + cells(row, 1).get(column))
                  .toList());
    }
    softly.assertAll();
  }

  /** Runs with the JVM in another zone. */
  static void inZone(String zone, Runnable work) {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      work.run();
    } finally {
      TimeZone.setDefault(before);
    }
  }

  private int height() {
    return 1
        + cases.stream().mapToInt(each -> each.literalsAndValues().size() / 2).max().orElseThrow();
  }

  private List<String> cells(int row, int side) {
    return cases.stream()
        .map(Case::literalsAndValues)
        .map(pairs -> 2 * row < pairs.size() ? pairs.get(2 * row + side) : "NULL")
        .toList();
  }
}
