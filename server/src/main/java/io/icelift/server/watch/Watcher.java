package io.icelift.server.watch;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.server.launch.Launcher;
import io.icelift.server.watch.RootReport.Scan;
import io.icelift.settings.Settings;
import io.icelift.settings.WatchSettings;
import io.icelift.store.ConfigStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the directories that the settings name, each on threads of its own. */
public final class Watcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
  private static final Duration SCHEDULE_POLL = Duration.ofSeconds(5);

  private final Cancellation stop = new Cancellation();
  private final List<Root> roots = new ArrayList<>();
  private final List<ScheduledThreadPoolExecutor> threads = new ArrayList<>();

  Watcher(Settings settings, ConfigStore store, Launcher launcher) {
    for (Kind kind : Kind.values()) {
      WatchSettings.Root place = kind.in(settings.watch());
      if (place != null) {
        roots.add(new Root(kind, place, settings, store, launcher, stop));
      }
    }
  }

  /** Watches until it is closed; with no directory in the settings, does nothing. */
  public static Watcher start(Settings settings, ConfigStore store) {
    return new Watcher(settings, store, Launcher.ofTasks(settings, store)).started(SCHEDULE_POLL);
  }

  /** Scans each directory now, and waits for the runs that are owed. Cancelling stops those. */
  public static List<RootReport> once(
      Settings settings, ConfigStore store, Cancellation cancellation) {
    try (Watcher watcher = new Watcher(settings, store, Launcher.ofTasks(settings, store));
        Cancellation.Registration unused =
            cancellation.onCancel(() -> watcher.stop.cancel(cancellation.reason().orElseThrow()))) {
      return watcher.scanNow();
    }
  }

  List<RootReport> scanNow() {
    List<CompletableFuture<RootReport>> reports =
        roots.stream()
            .map(root -> CompletableFuture.supplyAsync(root::once, newThread(root, "once")))
            .toList();
    return reports.stream().map(CompletableFuture::join).toList();
  }

  Watcher started(Duration schedulePoll) {
    roots.forEach(root -> watch(root, schedulePoll));
    return this;
  }

  /** Stops the runs that it has launched, and waits for that. It does not close the store. */
  @Override
  public void close() {
    stop.cancel("The watcher is stopping.");
    // Not interrupted, as that can close H2's file.
    threads.forEach(ScheduledThreadPoolExecutor::shutdown);
    try {
      for (ScheduledThreadPoolExecutor thread : threads) {
        thread.awaitTermination(Launcher.LONGEST_STOP.toSeconds(), TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IceliftException(Fault.CANCELLED, "Interrupted while the watcher stopped.", e);
    }
  }

  private void watch(Root root, Duration schedulePoll) {
    ScheduledThreadPoolExecutor submitting = newThread(root, "submit");
    AtomicBoolean queued = new AtomicBoolean();
    Runnable submitSoon =
        () -> {
          if (queued.compareAndSet(false, true)) {
            submitting.execute(
                () -> {
                  queued.set(false);
                  root.submit();
                });
          }
        };
    long interval = root.interval().toMillis();
    long first = Math.min(root.kind().firstScan().toMillis(), interval);
    Runnable scan =
        () -> {
          if (root.scan().scan() != Scan.SKIPPED) {
            submitSoon.run();
          }
        };
    ScheduledThreadPoolExecutor scanning = newThread(root, "scan");
    every(scanning, first, interval, scan);
    long poll = Math.min(schedulePoll.toMillis(), interval);
    every(
        scanning,
        poll,
        poll,
        () -> {
          // With a scan first, or it would delete by a rule that the file has since withdrawn.
          if (root.fire()) {
            scan.run();
          }
        });
    LOG.info("Watching {} every {} s.", root.directory(), root.interval().toSeconds());
  }

  private static void every(
      ScheduledThreadPoolExecutor thread, long firstMillis, long pauseMillis, Runnable chore) {
    Future<?> unused =
        thread.scheduleWithFixedDelay(chore, firstMillis, pauseMillis, TimeUnit.MILLISECONDS);
  }

  private ScheduledThreadPoolExecutor newThread(Root root, String chore) {
    ScheduledThreadPoolExecutor executor =
        new ScheduledThreadPoolExecutor(
            1, Threads.named("icelift-watch-" + root.kind() + "-" + chore));
    threads.add(executor);
    return executor;
  }
}
