package io.icelift.server.watch;

import io.icelift.alert.Alerts;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.ScheduleProcessingException;
import io.icelift.server.schedule.Schedules;
import io.icelift.server.watch.RootReport.Run;
import io.icelift.server.watch.RootReport.Scan;
import io.icelift.settings.Settings;
import io.icelift.settings.WatchSettings;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.WatchState;
import io.icelift.store.WatchStore;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One watched directory, and its three chores: scanning, firing and submitting. Each reports its
 * own failures and throws nothing, and submitting may have a thread of its own.
 */
final class Root {
  private static final Logger LOG = LoggerFactory.getLogger(Root.class);

  record Scanned(Scan scan, @Nullable Long configVersion, @Nullable String error) {}

  private final Kind kind;
  private final WatchSettings.Root place;
  private final WatchStore store;
  private final Turns turns;
  private final Scanner scanner;
  private final Schedules schedules;
  private final Submitter submitter;
  private final Alerts alerts;
  private volatile @Nullable String mainCode;
  private @Nullable String lastRefusal;
  private @Nullable String firingError;

  Root(
      Kind kind,
      WatchSettings.Root place,
      Settings settings,
      ConfigStore config,
      Launcher launcher,
      Cancellation stop) {
    this.kind = kind;
    this.place = place;
    this.store = new WatchStore(config);
    this.turns = new Turns(config.leases(), stop);
    this.alerts = new Alerts(settings.alertWebhook());
    RootFiles files =
        new RootFiles(
            place.directory(), settings.spark().conf(), settings.watch().scanTimeout(), stop);
    this.scanner = new Scanner(kind, files, store, launcher, settings.spark().conf(), stop);
    this.schedules = new Schedules(config, Clock.system(settings.timezone()));
    this.submitter = new Submitter(config, launcher, alerts, settings.watch().runTimeout(), stop);
  }

  Kind kind() {
    return kind;
  }

  String directory() {
    return place.directory();
  }

  Duration interval() {
    return place.interval();
  }

  /** All three chores, one after another. */
  RootReport once() {
    Scanned scanned = scan();
    Submitter.Result submitted = Submitter.Result.NONE;
    if (scanned.scan() != Scan.SKIPPED) {
      fire();
      submitted = submit();
    }
    List<String> errors =
        Stream.of(scanned.error(), firingError, submitted.error())
            .filter(Objects::nonNull)
            .toList();
    return new RootReport(
        kind,
        directory(),
        mainCode,
        scanned.scan(),
        scanned.configVersion(),
        submitted.run(),
        submitted.runId(),
        errors);
  }

  Scanned scan() {
    try {
      // So that a failure is reported under the task's own name.
      task();
      Scanner.Finding finding = turns.take(kind.toString(), waited -> scanner.scan());
      lastRefusal = null;
      return new Scanned(finding.scan(), finding.configVersion(), null);
    } catch (RuntimeException | Error e) {
      String message = report(e);
      boolean refused = e instanceof IceliftException known && known.fault() == Fault.USAGE;
      if (refused && !message.equals(lastRefusal)) {
        lastRefusal = message;
        alert(Alerts.Event.FILE_REFUSED, message);
      } else if (e instanceof ScheduleProcessingException) {
        alert(Alerts.Event.SUBMISSION_FAILED, message);
      }
      return new Scanned(refused ? Scan.REFUSED : Scan.SKIPPED, null, message);
    }
  }

  /** Whether the task's time has come, so that it is owed a run. */
  boolean fire() {
    AtomicBoolean fired = new AtomicBoolean();
    try {
      task()
          .ifPresent(
              own ->
                  schedules.fireDue(
                      code -> Codes.fold(code).equals(Codes.fold(own)),
                      code -> {
                        LOG.info("The schedule of {} fires.", code);
                        fired.set(true);
                      }));
      firingError = null;
    } catch (RuntimeException | Error e) {
      // This is tried every few seconds.
      if (firingError == null) {
        firingError = report(e);
      }
    }
    return fired.get();
  }

  Submitter.Result submit() {
    try {
      // A paused task stays owed its run.
      return task()
          .filter(code -> !schedules.isPaused(code))
          .map(submitter::submitIfDue)
          .orElse(Submitter.Result.NONE);
    } catch (RuntimeException | Error e) {
      return new Submitter.Result(Run.FAILED, null, report(e));
    }
  }

  /** From the config database, so that schedules and retries outlast a broken file. */
  private Optional<String> task() {
    Optional<String> code = store.stateAt(kind.toString(), directory()).map(WatchState::mainCode);
    mainCode = code.orElse(null);
    return code;
  }

  private void alert(Alerts.Event event, String message) {
    alerts.send(event, Objects.requireNonNullElse(mainCode, kind.mainCode), null, message);
  }

  private String report(Throwable failure) {
    if (!(failure instanceof IceliftException known)) {
      String message = "Watching " + directory() + " failed unexpectedly: " + failure;
      LOG.error("{}", message, failure);
      return message;
    }
    if (known instanceof ScheduleProcessingException) {
      LOG.error("{}: {}", known.getClass().getSimpleName(), known.getMessage(), known);
    } else if (known.fault() != Fault.CANCELLED) {
      LOG.error("{}", known.getMessage(), known);
    }
    return known.getMessage();
  }
}
