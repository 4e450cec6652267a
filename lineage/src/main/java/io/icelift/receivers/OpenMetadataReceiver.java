package io.icelift.receivers;

import static io.icelift.receivers.OpenMetadataApi.JSON;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icelift.config.Datasources;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Edge;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.lineage.delivery.Undelivered;
import io.icelift.receivers.OpenMetadataApi.Table;
import io.icelift.settings.LineageSettings;
import io.icelift.store.LineageStore;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps OpenMetadata's edges equal to the stored ones. A message only names two tables: what stands
 * between them is read on delivery, so that one that comes late or twice does no harm.
 */
final class OpenMetadataReceiver implements Receiver {
  private final LineageSettings.OpenMetadata settings;
  private final LineageStore store;
  private @Nullable OpenMetadataApi api;

  OpenMetadataReceiver(LineageSettings.OpenMetadata settings, LineageStore store) {
    this.settings = settings;
    this.store = store;
  }

  @Override
  public String name() {
    return "openmetadata";
  }

  @Override
  public Optional<String> messageOn(Edge edge, Datasources datasources) {
    ObjectNode message = JSON.createObjectNode().put("pair", edge.pairId());
    describe(edge.source(), datasources, message.putObject("from"));
    describe(edge.target(), datasources, message.putObject("to"));
    return Optional.of(message.toString());
  }

  @Override
  public synchronized void deliver(String text) throws Undelivered {
    if (api == null) {
      api = new OpenMetadataApi(settings);
    }
    JsonNode message = read(text);
    String fromName = qualifiedName(message.path("from"));
    String toName = qualifiedName(message.path("to"));
    Optional<Table> from = api.table(fromName);
    Optional<Table> to = from.isEmpty() ? Optional.empty() : api.table(toName);
    List<Edge.Detail> edges = store.between(message.path("pair").asText());
    if (from.isEmpty() || to.isEmpty()) {
      if (!edges.isEmpty()) {
        throw Undelivered.refused(
            "OpenMetadata has no table "
                + (from.isEmpty() ? fromName : toName)
                + ". Ingest it there, or correct lineage.openmetadata.services");
      }
    } else if (edges.isEmpty()) {
      api.deleteEdge(from.get(), to.get());
    } else {
      api.putEdge(from.get(), to.get(), details(edges, from.get(), to.get()));
    }
  }

  /** The service is left to delivery, so that a corrected setting also helps what waits. */
  private static void describe(Dataset table, Datasources datasources, ObjectNode message) {
    List<String> path = table.path();
    message
        .put("system", table.system())
        .put(
            "database",
            SourceAddress.of(table, datasources).map(SourceAddress::database).orElse("default"))
        .put(
            "schema",
            path.size() < 2 ? "default" : String.join(".", path.subList(0, path.size() - 1)))
        .put("table", path.get(path.size() - 1));
  }

  private String qualifiedName(JsonNode table) {
    String system = table.path("system").asText();
    List<String> service = settings.services().getOrDefault(system, List.of(system));
    return Stream.of(
            service.get(0),
            service.size() > 1 ? service.get(1) : table.path("database").asText(),
            table.path("schema").asText(),
            table.path("table").asText())
        .map(part -> part.contains(".") ? '"' + part + '"' : part)
        .collect(joining("."));
  }

  /** Without the columns that OpenMetadata lacks, for which it would refuse the whole edge. */
  private static ObjectNode details(List<Edge.Detail> edges, Table from, Table to) {
    Map<String, Set<String>> sources = new TreeMap<>();
    for (Edge.Detail edge : edges) {
      for (Edge.Column column : edge.columns()) {
        String source = from.columns().get(column.from());
        String target = to.columns().get(column.to());
        if (source != null && target != null) {
          sources.computeIfAbsent(target, it -> new TreeSet<>()).add(source);
        }
      }
    }
    ObjectNode details = JSON.createObjectNode().put("source", "PipelineLineage");
    details.put(
        "description",
        edges.stream()
            .map(it -> it.edge().mainCode() + "/" + it.edge().subCode())
            .sorted()
            .collect(joining(", ", "Loaded by Icelift: ", "")));
    String sql =
        edges.stream().map(Edge.Detail::sql).filter(Objects::nonNull).collect(joining(";\n"));
    if (!sql.isEmpty()) {
      details.put("sqlQuery", sql);
    }
    ArrayNode columns = details.putArray("columnsLineage");
    sources.forEach(
        (target, origins) -> {
          ArrayNode list = columns.addObject().put("toColumn", target).putArray("fromColumns");
          origins.forEach(list::add);
        });
    return details;
  }

  private static JsonNode read(String message) {
    try {
      return JSON.readTree(message);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
