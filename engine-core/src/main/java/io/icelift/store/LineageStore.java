package io.icelift.store;

import static java.util.stream.Collectors.toSet;

import io.icelift.lineage.Dataset;
import io.icelift.lineage.Derivation;
import io.icelift.lineage.Edge;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The edges that each sub-task's latest success found. Thread-safe. */
public final class LineageStore {
  private final ConfigStore store;
  private final Sessions sessions;

  public LineageStore(ConfigStore store) {
    this.store = store;
    this.sessions = store.sessions();
  }

  /** Leaves out those whose sub-task or main task has been deleted. */
  public List<Edge> edgesOfExistingRows() {
    Set<String> mains = store.mainCodes().stream().map(Codes::fold).collect(toSet());
    Set<List<String>> subs =
        sessions.call(LineageMapper.class, LineageMapper::subCodes).stream()
            .map(sub -> List.of(Codes.fold(sub.mainCode()), Codes.fold(sub.subCode())))
            .filter(codes -> mains.contains(codes.get(0)))
            .collect(toSet());
    return edges(LineageMapper::all).stream()
        .filter(it -> subs.contains(List.of(Codes.fold(it.mainCode()), Codes.fold(it.subCode()))))
        .toList();
  }

  public List<Edge> edgesOf(String mainCode) {
    return edges(mapper -> mapper.ofTask(Codes.fold(mainCode)));
  }

  public List<Edge> edgesOfDeletedTasks() {
    // In this order, a task that is added meanwhile is not taken for a deleted one.
    List<String> recorded = sessions.call(LineageMapper.class, LineageMapper::mainKeys);
    Set<String> existing = store.mainCodes().stream().map(Codes::fold).collect(toSet());
    return recorded.stream()
        .filter(key -> !existing.contains(key))
        .flatMap(key -> edgesOf(key).stream())
        .toList();
  }

  /** The edges of one {@link Edge#pairId}. */
  public List<Edge.Detail> between(String pairId) {
    return sessions.snapshot(
        mappers -> {
          LineageMapper mapper = mappers.of(LineageMapper.class);
          return mapper.ofPair(pairId).stream()
              .flatMap(head -> detail(mapper, edge(head)).stream())
              .toList();
        });
  }

  public List<Edge.Column> columnsOf(Edge edge) {
    return sessions
        .call(LineageMapper.class, mapper -> detail(mapper, edge))
        .map(Edge.Detail::columns)
        .orElse(List.of());
  }

  /** One transaction, so that no change goes without its message. It is skipped if empty. */
  public void save(
      RunRow run, List<Edge> gone, List<Edge.Detail> added, List<Outbox.Message> messages) {
    if (gone.isEmpty() && added.isEmpty() && messages.isEmpty()) {
      return;
    }
    sessions.batch(
        mappers -> {
          LineageMapper lineage = mappers.of(LineageMapper.class);
          gone.forEach(edge -> lineage.remove(edge.id()));
          added.forEach(detail -> save(lineage, detail, run));
          if (!messages.isEmpty()) {
            OutboxMapper outbox = mappers.of(OutboxMapper.class);
            messages.stream().filter(it -> it.subject() != null).forEach(outbox::removeEarlier);
            messages.forEach(message -> outbox.add(message, Instant.now()));
          }
        });
  }

  private List<Edge> edges(Function<LineageMapper, List<LineageMapper.Head>> query) {
    return sessions.call(LineageMapper.class, query).stream().map(LineageStore::edge).toList();
  }

  private static void save(LineageMapper mapper, Edge.Detail detail, RunRow run) {
    Edge edge = detail.edge();
    List<String> columns = new ArrayList<>();
    detail.columns().forEach(it -> columns.addAll(List.of(it.from(), it.to(), it.how().name())));
    mapper.save(
        new LineageMapper.Head(
            edge.id(),
            edge.mainCode(),
            edge.subCode(),
            edge.source().parts(),
            edge.target().parts()),
        new LineageMapper.Body(columns, detail.sql()),
        edge.pairId(),
        run.mainKey(),
        run.runId(),
        run.configVersion());
  }

  private static Optional<Edge.Detail> detail(LineageMapper mapper, Edge edge) {
    return mapper
        .body(edge.id())
        .map(
            body -> {
              List<String> map = body.columnMap();
              List<Edge.Column> columns = new ArrayList<>();
              for (int i = 0; i < map.size(); i += 3) {
                columns.add(
                    new Edge.Column(
                        map.get(i), map.get(i + 1), Derivation.valueOf(map.get(i + 2))));
              }
              return new Edge.Detail(edge, columns, body.sqlText());
            });
  }

  private static Edge edge(LineageMapper.Head head) {
    return new Edge(
        head.edgeId(),
        head.mainCode(),
        head.subCode(),
        new Dataset(head.sourceTable()),
        new Dataset(head.targetTable()));
  }
}
