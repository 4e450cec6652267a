package io.icelift.lineage;

import io.icelift.config.Datasources;
import io.icelift.engine.Threads;
import io.icelift.error.Secrets;
import io.icelift.lineage.delivery.Couriers;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.LineageStore;
import io.icelift.store.Outbox;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one run's lineage, in the background: the edges that differ from the stored ones, and the
 * messages for receivers, several to a commit. No failure of it reaches a sub-task.
 */
public final class LineageJournal implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Logger LOG = LoggerFactory.getLogger(LineageJournal.class);

  private final LineageStore store;
  private final List<Receiver> receivers;
  private final RunRow run;
  private final Set<String> enabled;
  private final Datasources datasources;
  private final Consumer<String> notices;
  private final @Nullable Couriers couriers;
  private final Queue<Report> unsaved = new ConcurrentLinkedQueue<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  /** The task's stored edges by folded sub code, once they have been read. */
  private @Nullable Map<String, List<Edge>> stored;

  /**
   * To be started with the task's lease in hand.
   *
   * @param enabled the folded codes of all sub-tasks that are switched on, in this run or not
   */
  public LineageJournal(
      ConfigStore config,
      List<Receiver> receivers,
      RunRow run,
      Set<String> enabled,
      Datasources datasources,
      Consumer<String> notices) {
    this.store = new LineageStore(config);
    this.receivers = List.copyOf(receivers);
    this.run = run;
    this.enabled = Set.copyOf(enabled);
    this.datasources = datasources;
    this.notices = notices;
    this.couriers = receivers.isEmpty() ? null : Couriers.forRun(config, receivers);
    Threads.start("icelift-lineage", this::keepSaving);
  }

  public void record(Report report) {
    if (!run.dryRun()) {
      unsaved.add(report);
    }
  }

  /** Saves what is left, and gives the receivers a moment to take it. */
  public void finish() {
    try {
      save();
    } catch (RuntimeException | LinkageError e) {
      notices.accept(
          "Some of this run's lineage could not be recorded. What it loaded stands. " + e);
    }
    if (couriers != null) {
      couriers.finish().forEach(notices);
    }
  }

  @Override
  public void close() {
    closed.countDown();
    if (couriers != null) {
      couriers.close();
    }
  }

  private void keepSaving() {
    while (!Threads.await(closed, INTERVAL)) {
      try {
        save();
      } catch (RuntimeException | LinkageError e) {
        LOG.debug("The lineage will be written later: {}", Secrets.redact(e.toString()));
      }
    }
  }

  private synchronized void save() {
    List<Report> reports = List.copyOf(unsaved);
    if (reports.isEmpty()) {
      return;
    }
    List<Edge> gone = new ArrayList<>();
    Map<String, List<Edge>> edges = stored == null ? readStored(gone) : new HashMap<>(stored);
    List<Edge.Detail> added = new ArrayList<>();
    List<Edge> confirmed = new ArrayList<>();
    for (Report report : reports) {
      SubRunRow subTask = report.subTask();
      // After a failure, the table still holds what the last success made.
      if (subTask != null && subTask.status() == Status.SUCCEEDED) {
        List<Edge.Detail> now =
            Edge.of(run.mainCode(), subTask.subCode(), report.flows(), report.sql());
        String code = Codes.fold(subTask.subCode());
        List<Edge> before = edges.getOrDefault(code, List.of());
        List<Edge> current = new ArrayList<>(now.stream().map(Edge.Detail::edge).toList());
        before.stream().filter(edge -> report.leftAsItWas(edge.target())).forEach(current::add);
        Set<String> known = ids(before);
        Set<String> kept = ids(current);
        before.stream().filter(edge -> !kept.contains(edge.id())).forEach(gone::add);
        now.stream().filter(it -> !known.contains(it.edge().id())).forEach(added::add);
        confirmed.addAll(current);
        edges.put(code, current);
      }
    }
    confirmed.addAll(gone);
    store.save(run, gone, added, messages(reports, confirmed));
    stored = edges;
    reports.forEach(saved -> unsaved.remove());
  }

  /** Edges whose sub-task is switched off or deleted, or whose main task is deleted, are gone. */
  private Map<String, List<Edge>> readStored(List<Edge> gone) {
    Map<String, List<Edge>> edges = new HashMap<>();
    for (Edge edge : store.edgesOf(run.mainCode())) {
      String code = Codes.fold(edge.subCode());
      (enabled.contains(code) ? edges.computeIfAbsent(code, it -> new ArrayList<>()) : gone)
          .add(edge);
    }
    if (couriers != null) {
      gone.addAll(store.edgesOfDeletedTasks());
      couriers.trim().forEach(notices);
    }
    return edges;
  }

  private List<Outbox.Message> messages(List<Report> reports, List<Edge> edges) {
    List<Outbox.Message> messages = new ArrayList<>();
    for (Receiver receiver : receivers) {
      for (Report report : reports) {
        receiver
            .messageOn(report, datasources)
            .ifPresent(text -> messages.add(new Outbox.Message(receiver.name(), null, text)));
      }
      Map<String, Edge> pairs = new LinkedHashMap<>();
      edges.forEach(edge -> pairs.putIfAbsent(edge.pairId(), edge));
      pairs.forEach(
          (pair, edge) ->
              receiver
                  .messageOn(edge, datasources)
                  .ifPresent(
                      text -> messages.add(new Outbox.Message(receiver.name(), pair, text))));
    }
    return messages;
  }

  private static Set<String> ids(List<Edge> edges) {
    return new HashSet<>(edges.stream().map(Edge::id).toList());
  }
}
