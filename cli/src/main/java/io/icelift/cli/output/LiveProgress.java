package io.icelift.cli.output;

import io.icelift.store.SubRunRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;

/** Keeps the running sub-tasks at the bottom of a terminal, while finished ones scroll by above. */
final class LiveProgress extends Progress {
  private static final long FRAME_MILLISECONDS = 200;
  private static final int FRAMES_PER_MEASUREMENT = 5;

  private record Running(long startNanos, String activity) {}

  private final Console console;
  private final Timer timer = new Timer("icelift-progress", true);
  private final Map<String, Running> running = new LinkedHashMap<>();
  private boolean closed;

  LiveProgress(Console console) {
    super(console);
    this.console = console;
  }

  static LiveProgress start(Console console, Screen initial) {
    LiveProgress progress = new LiveProgress(console);
    TimerTask frames =
        new TimerTask() {
          private Screen screen = initial;
          private int frame;

          @Override
          public void run() {
            // The window may have been resized.
            if (++frame % FRAMES_PER_MEASUREMENT == 0) {
              screen = Screen.ofStandardError().orElse(screen);
            }
            progress.draw(screen);
          }
        };
    progress.timer.schedule(frames, 0, FRAME_MILLISECONDS);
    return progress;
  }

  @Override
  public void subTaskStarted(String subCode) {
    subTaskActivity(subCode, "started");
  }

  @Override
  public synchronized void subTaskActivity(String subCode, String activity) {
    Running before = running.get(subCode);
    running.put(
        subCode, new Running(before == null ? System.nanoTime() : before.startNanos(), activity));
  }

  @Override
  synchronized void finished(SubRunRow sub) {
    running.remove(sub.subCode());
    super.finished(sub);
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    console.showFooter(List.of());
  }

  /** A line that wrapped, or scrolled off the top, could not be erased again. */
  synchronized void draw(Screen screen) {
    if (closed) {
      return;
    }
    List<String> lines = new ArrayList<>();
    running.entrySet().stream()
        .limit(Math.max(0, screen.rows() - 2))
        .forEach(sub -> lines.add(line(sub.getKey(), sub.getValue())));
    if (!lines.isEmpty()) {
      lines.add(tally() + ", " + running.size() + " running");
    }
    console.showFooter(
        lines.stream().map(line -> Text.fit(Text.safeLine(line), screen.columns() - 1)).toList());
  }

  private static String line(String subCode, Running sub) {
    long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sub.startNanos());
    return "%7s  %s: %s".formatted(Text.duration(elapsed), subCode, sub.activity());
  }
}
