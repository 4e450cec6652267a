package io.icelift.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void alignsByWidthOnScreen() {
    Table table = Table.of("name", "rows", "note").alignRight(1);
    table.add("订单表", 7, "wide");
    table.add("cafe\u0301", 12345, null);

    assertThat(table.toString().lines())
        .containsExactly(
            "name     rows  note",
            "------  -----  ----",
            "订单表      7  wide",
            "cafe\u0301    12345");
  }

  @Test
  void keepsEachRowOnOneLineAndTheCursorInPlace() {
    Table table = Table.of("text");
    table.add("a\nb\tc\033[2J\u009b\r");

    assertThat(table.toString().lines()).last().isEqualTo("a\\nb\\tc\\u001b[2J\\u009b\\u000d");
  }

  @Test
  void showsALongValueWholeWithoutWideningOtherRows() {
    Table table = Table.of("a", "b");
    table.add("x".repeat(500), "long");
    table.add("x", "short");

    assertThat(table.toString().lines())
        .endsWith("x".repeat(500) + "  long", "x" + " ".repeat(61) + "short");
  }

  @Test
  void cutsWideCharactersWithinTheLimit() {
    assertThat(Text.fit("订单表订单表", 8)).isEqualTo("订单...");
    assertThat(Text.fit("订单表订", 8)).isEqualTo("订单表订");
  }
}
