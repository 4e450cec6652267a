package io.icelift.preview;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Check;
import io.icelift.config.TableName;
import io.icelift.engine.Cancellation;
import io.icelift.engine.EngineTask;
import io.icelift.engine.Forecast;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Prospect;
import io.icelift.engine.TableOutlook;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.PlannedLoad;
import io.icelift.load.PreviewSession;
import io.icelift.load.SessionResults;
import io.icelift.preview.PendingTables.Pending;
import io.icelift.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Works out one sub-task's plan, against the lake as the sub-tasks before it would leave it. */
public final class SubTaskPlanner implements PreviewSession.Requests, AutoCloseable {
  private static final String OUT_OF_TIME = "Out of time.";

  private final Subject subject;
  private final PendingTables pending;
  private final Cancellation cancellation = new Cancellation();
  private final Cancellation.Registration forwarding;
  private final PreviewSession session;
  private final EngineTask engine;
  private final List<LoadOutline> loads = new ArrayList<>();
  private final List<String> statements = new ArrayList<>();
  private final List<String> tableChanges = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Set<String> caveats = new LinkedHashSet<>();
  private final Map<String, TableOutlook> reshaped = new HashMap<>();
  private final Set<Pending> assumed = new HashSet<>();
  private boolean unchecked;

  public SubTaskPlanner(
      Subject subject,
      PendingTables pending,
      Cancellation outer,
      BiFunction<Cancellation, PreviewSession.Requests, PreviewSession> sessions) {
    this.subject = subject;
    this.pending = pending;
    this.session = sessions.apply(cancellation, this);
    this.engine = session.task();
    this.forwarding = outer.onCancel(() -> cancellation.cancel(outer.reason().orElseThrow()));
  }

  /**
   * Also adds the tables that the sub-task writes to the pending ones.
   *
   * @param patience how long its rows may be counted
   */
  public SubTaskPlan plan(Duration patience) {
    String error = null;
    boolean fails = false;
    try {
      if (subject.problems().isEmpty() && subject.processor() == null) {
        leaveUnchecked(Subject.NOT_CALLED);
      } else {
        work(patience);
      }
    } catch (IceliftException e) {
      if (e.fault() == Fault.CANCELLED || e.fault() == Fault.USAGE) {
        throw e;
      }
      error = e.getMessage();
      fails = !subject.problems().isEmpty() || !mayPassLater();
    }
    Set<String> written = new HashSet<>(subject.writes());
    written.addAll(reshaped.keySet());
    boolean unknown =
        (unchecked || fails)
            && !subject.onlyMaintains()
            && (loads.isEmpty() || !statements.isEmpty());
    for (String table : written) {
      pending.add(table, subject.config().subCode(), reshaped.get(table), unknown);
    }
    SessionResults results = session.results();
    caveats.addAll(results.notes());
    SubTaskPlan.Outlook otherwise =
        unchecked ? SubTaskPlan.Outlook.UNCHECKED : SubTaskPlan.Outlook.READY;
    return new SubTaskPlan(
        subject.step(),
        subject.config().subCode(),
        fails ? SubTaskPlan.Outlook.FAILS : otherwise,
        subject.after(),
        Objects.toString(subject.config().target(), null),
        loads,
        statements,
        tableChanges,
        results.maintenance().results(),
        warnings,
        List.copyOf(caveats),
        error);
  }

  @Override
  public void statement(String sql) {
    if (Statement.of(sql, subject.config().syntax()) instanceof Statement.Use) {
      // It changes only this session, and decides what the next statements mean.
      foresee(
          sql,
          () -> {
            engine.execute(sql);
            return Optional.of(List.of());
          });
      return;
    }
    caveats.add("Statements run as written: no watermark, check or single commit covers them.");
    foresee(sql, () -> engine.foresee(sql));
  }

  @Override
  public void creation(String sql) {
    foresee(sql, () -> engine.foresee(sql));
  }

  @Override
  public void declaration(String yaml) {
    engine
        .foreseeDeclared(yaml)
        .ifPresentOrElse(
            tables -> tables.forEach(this::expect),
            () -> leaveUnchecked("This engine compares the YAML with its tables only in a run."));
  }

  @Override
  public void close() {
    forwarding.close();
    session.close();
  }

  private void work(Duration patience) {
    for (Pending table : pending.among(subject.reads())) {
      if (assume(table.reshaped())) {
        assumed.add(table);
      }
    }
    subject.process(session);
    for (PlannedLoad load : session.loads()) {
      LoadPlan plan = load.plan();
      loads.add(LoadOutline.of(load, null));
      caveats.addAll(Caveats.of(plan));
      Schema before = plan.target().schema();
      Schema after = plan.schemaChange().result();
      if (before == null || !before.sameSchema(after)) {
        TableName name = plan.target().name();
        reshaped.put(name.folded(), new TableOutlook(name, after, List.of()));
      }
      checkQueries(load, engine.rehearse(plan, 0).table());
    }
    noteEarlierWriters();
    count(session.loads(), patience);
  }

  private void checkQueries(PlannedLoad load, Prospect noRows) {
    for (Check check : load.checks().checks()) {
      if (check.rule() instanceof Check.Sql sql && !load.checks().canRun(sql, noRows)) {
        String failure = load.checks().judge(check, noRows).toString();
        if (check.severity() == Check.Severity.FAIL) {
          throw new IceliftException(Fault.CONFIG, failure);
        }
        warnings.add(failure);
      }
    }
  }

  private void noteEarlierWriters() {
    Set<String> tables = new HashSet<>(subject.reads());
    tables.addAll(subject.writes());
    for (Pending table : pending.among(tables)) {
      caveats.add(
          table.writer()
              + " writes "
              + table.table()
              + " first. "
              + (assumed.contains(table)
                  ? "This plan goes by the columns that it will have, and counts no rows."
                  : "This plan goes by that table as it is now."));
    }
  }

  /** Last, because running out of time ends the session. */
  private void count(List<PlannedLoad> planned, Duration patience) {
    CompletableFuture<Void> timer =
        CompletableFuture.runAsync(
            () -> cancellation.cancel(OUT_OF_TIME),
            CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS));
    try {
      for (int i = 0; i < planned.size(); i++) {
        Forecast counts = forecast(planned.get(i).plan());
        loads.set(i, LoadOutline.of(planned.get(i), counts));
        warnings.addAll(Caveats.warnings(planned.get(i), counts));
      }
    } finally {
      timer.cancel(false);
    }
  }

  private @Nullable Forecast forecast(LoadPlan plan) {
    try {
      // Even over stand-ins, which have no rows, it tries the condition.
      Forecast counts = engine.forecast(plan);
      return assumed.isEmpty() ? counts : null;
    } catch (IceliftException e) {
      if (cancellation.reason().filter(OUT_OF_TIME::equals).isEmpty()) {
        throw e;
      }
      leaveUnchecked("Counting its rows took too long. To wait for that, raise --count-for.");
      return null;
    }
  }

  /** A statement may need what an earlier one, which could not be followed, has done. */
  private void foresee(String sql, Supplier<Optional<List<TableOutlook>>> outlook) {
    statements.add(sql);
    String place = "Statement " + statements.size();
    try {
      outlook
          .get()
          .ifPresentOrElse(
              tables -> tables.forEach(this::expect),
              () -> leaveUnchecked(place + " parses. Only running it shows more."));
    } catch (IceliftException e) {
      if (e.fault() == Fault.CANCELLED || (!unchecked && tableChanges.isEmpty())) {
        throw e;
      }
      leaveUnchecked(place + " would fail without those before it: " + e.getMessage());
    }
  }

  private void expect(TableOutlook table) {
    table.changes().forEach(change -> tableChanges.add(table.name() + ": " + change));
    if (table.columns() != null) {
      reshaped.put(table.name().folded(), table);
      assume(table);
    }
  }

  private boolean assume(@Nullable TableOutlook table) {
    Schema columns = table == null ? null : table.columns();
    return table != null && columns != null && engine.assume(table.name(), columns);
  }

  /** Whether the failure may be for want of what an earlier sub-task has yet to do. */
  private boolean mayPassLater() {
    List<Pending> wanting = new ArrayList<>(pending.among(subject.reads()));
    wanting.removeIf(table -> assumed.contains(table) && !table.unknown());
    // A load makes its own target, but statements and maintenance need theirs.
    if (!subject.loadsRows()) {
      wanting.addAll(pending.among(subject.writes()));
    }
    wanting.removeIf(Pending::staysAsItIs);
    if (!wanting.isEmpty()) {
      leaveUnchecked(
          "It cannot be checked until "
              + wanting.stream().map(Pending::writer).distinct().collect(joining(" and "))
              + " has run.");
    }
    return !wanting.isEmpty();
  }

  private void leaveUnchecked(String why) {
    unchecked = true;
    caveats.add(why);
  }
}
