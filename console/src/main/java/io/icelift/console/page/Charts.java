package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.duration;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.number;
import static io.icelift.console.html.Ui.padded;
import static java.util.Objects.requireNonNullElse;

import io.icelift.console.action.Versions;
import io.icelift.console.html.Links;
import io.icelift.console.html.Svg;
import io.icelift.console.web.Visit;
import io.icelift.store.Activity;
import io.icelift.store.RunRow;
import io.icelift.store.SubRunRow;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Runs as pictures. */
final class Charts {
  private static final int WIDTH = 1200;
  private static final int LEFT = 76;
  private static final int TOP = 30;
  private static final int BASE = 200;

  private Charts() {}

  /** A bar for each run's duration, oldest first. Takes them newest first. */
  static DomContent trend(Visit visit, List<RunRow> runs) {
    long longest = Math.max(1, runs.stream().mapToLong(Charts::millis).max().orElse(1));
    Svg svg = Svg.canvas("trend", 160, 26);
    for (int i = 0; i < runs.size(); i++) {
      RunRow run = runs.get(i);
      double height = Math.max(3, 26.0 * millis(run) / longest);
      svg.with(
          Svg.link(
                  Links.run(run.runId()),
                  visit.time(run.startedAt()) + " · " + duration(run.durationMs()))
              .attr("tabindex", -1)
              .with(
                  Svg.rect(
                          "mark " + Parts.tone(run.status()),
                          8.0 * (runs.size() - 1 - i),
                          26 - height,
                          6,
                          height)
                      .attr("rx", 1)));
    }
    return runs.isEmpty() ? muted(null) : svg;
  }

  /** Where in its run a sub-task worked. */
  static DomContent timeline(RunRow run, SubRunRow sub, Instant end) {
    Instant start = sub.startedAt();
    double whole = Math.max(1, Duration.between(run.startedAt(), end).toMillis());
    Svg svg =
        Svg.canvas("timeline", 240, 10)
            .attr("preserveAspectRatio", "none")
            .with(Svg.rect("track", 0, 0, 240, 10));
    if (start != null) {
      double from =
          Math.min(238, 240 * Duration.between(run.startedAt(), start).toMillis() / whole);
      long took = requireNonNullElse(sub.durationMs(), Duration.between(start, end).toMillis());
      svg.with(
          Svg.rect(
              "mark " + Parts.tone(sub.status()), from, 0, Math.max(2, 240 * took / whole), 10));
    }
    return svg;
  }

  /** Rows by run, with a line wherever the config version changes. */
  static DomContent rowCounts(Visit visit, List<Versions.Point> points) {
    long most =
        points.stream()
            .mapToLong(it -> Math.max(it.counts().rowsRead(), it.counts().rowsWritten()))
            .max()
            .orElse(0);
    long magnitude = (long) Math.pow(10, Math.floor(Math.log10(Math.max(1.0, most / 2.0))));
    long half = Math.max(1, (most + 2 * magnitude - 1) / (2 * magnitude)) * magnitude;
    double scale = (BASE - TOP) / (2.0 * half);
    Svg svg = Svg.canvas("chart", WIDTH, BASE + 36);
    for (int i = 0; i <= 2; i++) {
      double y = BASE - i * half * scale;
      svg.with(
          Svg.line("rule", LEFT, y, WIDTH, y),
          Svg.label("axis end", LEFT - 8, y + 4, number(i * half)));
    }
    double step = Math.min(96, (double) (WIDTH - LEFT) / points.size());
    int labelEvery = (int) Math.ceil(96 / step);
    for (int i = 0; i < points.size(); i++) {
      RunRow run = points.get(i).run();
      double x = LEFT + i * step;
      svg.with(bar(visit, points.get(i), x + step * 0.18, step * 0.64, scale));
      if (i % labelEvery == 0 && x < WIDTH - 70) {
        svg.with(
            Svg.label(
                "axis", x + step * 0.18, BASE + 30, visit.time(run.startedAt()).substring(5)));
      }
      long before = i == 0 ? run.configVersion() : points.get(i - 1).run().configVersion();
      if (before != run.configVersion()) {
        svg.with(
            Svg.link(
                    Links.to(
                        "/diff", "main", run.mainCode(), "from", before, "to", run.configVersion()),
                    visit.say("See what changed"))
                .with(
                    Svg.line("change", x, 18, x, BASE),
                    Svg.rect("flag", x - 16, 1, 32, 18).attr("rx", 9),
                    Svg.label("flag-name", x, 14, "v" + run.configVersion())));
      }
    }
    return padded(svg);
  }

  private static Svg bar(Visit visit, Versions.Point point, double x, double width, double scale) {
    Activity.Counts counts = point.counts();
    double read = counts.rowsRead() * scale;
    double written = Math.max(1, counts.rowsWritten() * scale);
    return Svg.link(
            Links.run(point.run().runId()),
            visit.say(
                "{0}: read {1}, written {2}",
                visit.time(point.run().startedAt()),
                number(counts.rowsRead()),
                number(counts.rowsWritten())))
        .with(
            Svg.rect("hit", x, TOP, width, BASE - TOP),
            Svg.rect("read", x, BASE - read, width, read),
            Svg.rect("written", x + width * 0.2, BASE - written, width * 0.6, written),
            counts.failed() > 0
                ? Svg.rect("mark bad", x, BASE + 5, width, 5).attr("rx", 2)
                : NOTHING);
  }

  private static long millis(RunRow run) {
    return requireNonNullElse(run.durationMs(), 0L);
  }
}
