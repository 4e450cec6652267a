package io.icelift.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icelift.lineage.delivery.Undelivered;
import io.icelift.settings.LineageSettings;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The three calls that Icelift makes to OpenMetadata's REST API. */
final class OpenMetadataApi {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /**
   * @param columns each one's fully qualified name, by its own name in any case
   */
  record Table(String id, Map<String, String> columns) {}

  private final LineageSettings.OpenMetadata settings;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();

  OpenMetadataApi(LineageSettings.OpenMetadata settings) {
    this.settings = settings;
  }

  Optional<Table> table(String qualifiedName) throws Undelivered {
    Optional<String> answer =
        call("GET", "tables/name/" + encoded(qualifiedName) + "?fields=columns", "");
    if (answer.isEmpty()) {
      return Optional.empty();
    }
    JsonNode table;
    try {
      table = JSON.readTree(answer.get());
    } catch (JsonProcessingException e) {
      table = JSON.missingNode();
    }
    if (!table.path("id").isTextual()) {
      throw Undelivered.unreachable(
          new IOException("the answer is not a table. Check lineage.openmetadata.url"));
    }
    Map<String, String> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (JsonNode column : table.path("columns")) {
      columns.put(column.path("name").asText(), column.path("fullyQualifiedName").asText());
    }
    return Optional.of(new Table(table.get("id").asText(), columns));
  }

  /** Adds an edge, or replaces its details. */
  void putEdge(Table from, Table to, ObjectNode details) throws Undelivered {
    ObjectNode request = JSON.createObjectNode();
    ObjectNode edge = request.putObject("edge");
    edge.putObject("fromEntity").put("id", from.id()).put("type", "table");
    edge.putObject("toEntity").put("id", to.id()).put("type", "table");
    edge.set("lineageDetails", details);
    if (call("PUT", "lineage", request.toString()).isEmpty()) {
      throw Undelivered.refused("HTTP 404: one of the edge's tables has just been deleted");
    }
  }

  /** That there is no such edge is no failure. */
  void deleteEdge(Table from, Table to) throws Undelivered {
    call("DELETE", "lineage/table/" + encoded(from.id()) + "/table/" + encoded(to.id()), "");
  }

  /** Empty for 404. */
  private Optional<String> call(String method, String path, String body) throws Undelivered {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(settings.url() + "/api/v1/" + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (!body.isEmpty()) {
      request.header("Content-Type", "application/json");
    }
    if (settings.token() != null) {
      request.header("Authorization", "Bearer " + settings.token());
    }
    // A request's own time-out does not cover the answer's body.
    CompletableFuture<HttpResponse<String>> pending =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    try {
      HttpResponse<String> answer = pending.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      if (answer.statusCode() == 404) {
        return Optional.empty();
      }
      if (answer.statusCode() / 100 != 2) {
        throw Undelivered.ofHttp(answer.statusCode(), answer.body());
      }
      return Optional.of(answer.body());
    } catch (ExecutionException e) {
      throw Undelivered.unreachable(e.getCause() == null ? e : e.getCause());
    } catch (TimeoutException e) {
      pending.cancel(true);
      throw Undelivered.unreachable(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Undelivered.unreachable(e);
    }
  }

  private static String encoded(String segment) {
    return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
  }
}
