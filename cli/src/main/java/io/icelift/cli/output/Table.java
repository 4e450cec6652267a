package io.icelift.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows under a header, in aligned columns. */
public final class Table {
  // One long value must not pad every other row to its length.
  private static final int WIDEST_PADDING = 60;

  private final List<String> header;
  private final UnaryOperator<String> shown;
  private final List<List<String>> rows = new ArrayList<>();
  private final BitSet rightAligned = new BitSet();

  public Table(List<String> header) {
    this(header, Text::safeLine);
  }

  private Table(List<String> header, UnaryOperator<String> shown) {
    this.header = header.stream().map(shown).toList();
    this.shown = shown;
  }

  /** A table whose cells are not masked. */
  static Table ofData(List<String> header) {
    return new Table(header, Text::printableLine);
  }

  public static Table of(String... header) {
    return new Table(List.of(header));
  }

  public Table alignRight(int... columns) {
    Arrays.stream(columns).forEach(rightAligned::set);
    return this;
  }

  /** Adds a row. A null cell stays blank. */
  public void add(@Nullable Object... cells) {
    rows.add(texts(cells));
  }

  /** Lays out further rows like those that were added, without keeping them. */
  Function<@Nullable Object[], String> continuation() {
    int[] widths = widths();
    return cells -> line(texts(cells), widths);
  }

  @Override
  public String toString() {
    int[] widths = widths();
    List<String> lines = new ArrayList<>();
    lines.add(line(header, widths));
    lines.add(line(Arrays.stream(widths).mapToObj("-"::repeat).toList(), widths));
    rows.forEach(row -> lines.add(line(row, widths)));
    return String.join("\n", lines);
  }

  private List<String> texts(@Nullable Object[] cells) {
    return Arrays.stream(cells)
        .map(cell -> cell == null ? "" : shown.apply(cell.toString()))
        .toList();
  }

  private int[] widths() {
    return IntStream.range(0, header.size()).map(this::width).toArray();
  }

  private int width(int column) {
    int widest = rows.stream().mapToInt(row -> Text.width(row.get(column))).max().orElse(0);
    return Math.max(Text.width(header.get(column)), Math.min(widest, WIDEST_PADDING));
  }

  private String line(List<String> cells, int[] widths) {
    List<String> padded = new ArrayList<>();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - Text.width(cell)));
      padded.add(rightAligned.get(i) ? padding + cell : cell + padding);
    }
    return String.join("  ", padded).stripTrailing();
  }
}
