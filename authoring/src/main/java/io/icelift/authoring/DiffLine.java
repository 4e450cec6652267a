package io.icelift.authoring;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A line of a comparison of two texts. */
public record DiffLine(Kind kind, String text) {
  // The search for the shortest diff is quadratic at worst.
  private static final int MOST_LINES_COMPARED = 4_000;

  public enum Kind {
    SAME,
    REMOVED,
    ADDED
  }

  /** Every line of both texts, in order; none if neither has several. */
  static List<DiffLine> between(@Nullable String before, @Nullable String after) {
    List<String> old = before == null ? List.of() : before.lines().toList();
    List<String> now = after == null ? List.of() : after.lines().toList();
    List<DiffLine> lines = new ArrayList<>();
    if (old.size() <= 1 && now.size() <= 1) {
      return lines;
    }
    int shorter = Math.min(old.size(), now.size());
    int head = 0;
    while (head < shorter && old.get(head).equals(now.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && old.get(old.size() - 1 - tail).equals(now.get(now.size() - 1 - tail))) {
      tail++;
    }
    add(lines, Kind.SAME, old.subList(0, head));
    compare(lines, old.subList(head, old.size() - tail), now.subList(head, now.size() - tail));
    add(lines, Kind.SAME, old.subList(old.size() - tail, old.size()));
    return lines;
  }

  private static void compare(List<DiffLine> lines, List<String> old, List<String> now) {
    if (old.isEmpty() || now.isEmpty() || old.size() + now.size() > MOST_LINES_COMPARED) {
      add(lines, Kind.REMOVED, old);
      add(lines, Kind.ADDED, now);
      return;
    }
    int done = 0;
    for (AbstractDelta<String> delta : DiffUtils.diff(old, now).getDeltas()) {
      add(lines, Kind.SAME, old.subList(done, delta.getSource().getPosition()));
      add(lines, Kind.REMOVED, delta.getSource().getLines());
      add(lines, Kind.ADDED, delta.getTarget().getLines());
      done = delta.getSource().getPosition() + delta.getSource().size();
    }
    add(lines, Kind.SAME, old.subList(done, old.size()));
  }

  private static void add(List<DiffLine> lines, Kind kind, List<String> texts) {
    texts.forEach(text -> lines.add(new DiffLine(kind, text)));
  }
}
