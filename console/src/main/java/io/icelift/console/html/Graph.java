package io.icelift.console.html;

import static io.icelift.console.html.Ui.box;
import static java.util.Objects.requireNonNull;

import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Draws boxes in columns, each to the right of those that point at it. */
public final class Graph {
  private static final int WIDTH = 220;
  private static final int HEIGHT = 44;
  private static final int COLUMN = WIDTH + 56;
  private static final int ROW = HEIGHT + 12;
  private static final int LONGEST_LABEL = 28;

  /** The tone colours its edge. It comes after the boxes with these ids, where those are drawn. */
  public record Box(
      String id,
      String label,
      String caption,
      String tone,
      String address,
      Collection<String> after) {}

  private record Place(int column, int row) {
    int x() {
      return column * COLUMN + 1;
    }

    int y() {
      return row * ROW + 1;
    }
  }

  private Graph() {}

  public static DomContent of(List<Box> boxes) {
    Map<String, Place> places = places(boxes);
    Svg svg =
        Svg.canvas(
            "graph",
            places.values().stream().mapToInt(Place::x).max().orElse(0) + WIDTH + 2,
            places.values().stream().mapToInt(Place::y).max().orElse(0) + HEIGHT + 2);
    for (Box box : boxes) {
      Place to = requireNonNull(places.get(box.id()));
      box.after().stream()
          .flatMap(id -> Stream.ofNullable(places.get(id)))
          .filter(from -> !from.equals(to))
          .forEach(from -> svg.with(arrow(from, to)));
    }
    boxes.forEach(box -> svg.with(drawn(box, requireNonNull(places.get(box.id())))));
    return box("scroll padded tall", svg);
  }

  private static Map<String, Place> places(List<Box> boxes) {
    Map<String, Box> byId = new HashMap<>();
    boxes.forEach(box -> byId.put(box.id(), box));
    Map<String, Integer> columns = new HashMap<>();
    Map<Integer, List<Box>> byColumn = new TreeMap<>();
    boxes.forEach(
        box ->
            byColumn
                .computeIfAbsent(columnOf(box, byId, columns), it -> new ArrayList<>())
                .add(box));
    Map<String, Place> places = new HashMap<>();
    byColumn.forEach(
        (column, members) -> {
          // Level with what it comes from, where there is room.
          Map<Box, Double> wishes = new HashMap<>();
          members.forEach(
              box ->
                  wishes.put(
                      box,
                      box.after().stream()
                          .flatMap(id -> Stream.ofNullable(places.get(id)))
                          .mapToInt(Place::row)
                          .average()
                          .orElse(0)));
          int row = -1;
          for (Box box : members.stream().sorted(Comparator.comparing(wishes::get)).toList()) {
            row = Math.max(row + 1, requireNonNull(wishes.get(box)).intValue());
            places.put(box.id(), new Place(column, row));
          }
        });
    return places;
  }

  private static int columnOf(Box box, Map<String, Box> byId, Map<String, Integer> columns) {
    // The entry that is made first ends a cycle.
    Integer known = columns.putIfAbsent(box.id(), -1);
    if (known != null) {
      return known;
    }
    int column = 0;
    for (String id : box.after()) {
      Box before = byId.get(id);
      if (before != null) {
        column = Math.max(column, columnOf(before, byId, columns) + 1);
      }
    }
    columns.put(box.id(), column);
    return column;
  }

  private static Svg arrow(Place from, Place to) {
    int x = from.x() + WIDTH;
    int y = from.y() + HEIGHT / 2;
    int endX = to.x() - 2;
    int endY = to.y() + HEIGHT / 2;
    // Past other columns, it keeps to the gap between two rows.
    int lane = from.y() + HEIGHT + (ROW - HEIGHT) / 2;
    String way =
        to.column() - from.column() > 1
            ? String.format(
                Locale.ROOT,
                "C%d %d %d %d %d %d H%d C%d %d",
                x + 28,
                y,
                x + 28,
                lane,
                x + 56,
                lane,
                endX - 56,
                endX - 28,
                lane)
            : "C" + (x + 28) + " " + y;
    return Svg.of("path", "edge")
        .attr(
            "d",
            String.format(
                Locale.ROOT,
                "M%d %d %s %d %d %d %d m-5 -4 l5 4 l-5 4",
                x,
                y,
                way,
                endX - 28,
                endY,
                endX,
                endY));
  }

  private static Svg drawn(Box box, Place place) {
    return Svg.link(box.address(), box.label() + "\n" + box.caption())
        .with(
            Svg.rect("node " + box.tone(), place.x(), place.y(), WIDTH, HEIGHT).attr("rx", 6),
            Svg.rect("mark " + box.tone(), place.x() + 10, place.y() + 11, 7, 7).attr("rx", 4),
            Svg.label(
                "name", place.x() + 24, place.y() + 19, shortened(box.label(), LONGEST_LABEL - 2)),
            Svg.label(
                "caption",
                place.x() + 24,
                place.y() + 35,
                shortened(box.caption(), LONGEST_LABEL)));
  }

  /** Chinese characters are twice as wide. */
  private static String shortened(String label, int room) {
    StringBuilder kept = new StringBuilder();
    int used = 0;
    for (int character : label.codePoints().toArray()) {
      used += character > 0x2E7F ? 2 : 1;
      if (used > room) {
        return kept + "…";
      }
      kept.appendCodePoint(character);
    }
    return label;
  }
}
