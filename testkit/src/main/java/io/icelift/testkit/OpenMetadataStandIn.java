package io.icelift.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Not OpenMetadata: a server on loopback that follows its documented REST contract for looking up a
 * table, and for adding and deleting an edge. Like its stricter releases, it refuses an edge that
 * names an unknown column.
 */
public final class OpenMetadataStandIn implements AutoCloseable {
  public static final String TOKEN = "marker-jwt-4Fq9";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String TABLE = "/api/v1/tables/name/";
  private static final String LINEAGE = "/api/v1/lineage";
  private static final Set<String> DETAILS =
      Set.of("sqlQuery", "columnsLineage", "pipeline", "description", "source");

  private record Reply(int status, String body) {}

  private final Map<String, ObjectNode> tables = new ConcurrentHashMap<>();
  private final Map<String, JsonNode> edges = new ConcurrentHashMap<>();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  public OpenMetadataStandIn() throws IOException {
    server.createContext(
        "/",
        exchange -> {
          Reply reply = answer(exchange);
          byte[] body = reply.body().getBytes(UTF_8);
          exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void ingest(String qualifiedName, String... columns) {
    ObjectNode table =
        JSON.createObjectNode()
            .put("id", idOf(qualifiedName))
            .put("fullyQualifiedName", qualifiedName);
    ArrayNode list = table.putArray("columns");
    Stream.of(columns)
        .forEach(
            it ->
                list.addObject()
                    .put("name", it)
                    .put("fullyQualifiedName", qualifiedName + "." + it));
    tables.put(idOf(qualifiedName), table);
  }

  /** Each edge's details, by "FROM -> TO". */
  public Map<String, JsonNode> edges() {
    return Map.copyOf(edges);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private Reply answer(HttpExchange exchange) throws IOException {
    String credential = exchange.getRequestHeaders().getFirst("Authorization");
    if (!("Bearer " + TOKEN).equals(credential)) {
      return new Reply(401, "Not authorized: " + credential);
    }
    String method = exchange.getRequestMethod();
    String path = exchange.getRequestURI().getPath();
    if (method.equals("GET") && path.startsWith(TABLE)) {
      ObjectNode table = tables.get(idOf(path.substring(TABLE.length())));
      return table == null ? new Reply(404, "{}") : new Reply(200, table.toString());
    }
    if (method.equals("PUT") && path.equals(LINEAGE)) {
      return "application/json".equals(exchange.getRequestHeaders().getFirst("Content-Type"))
          ? put(JSON.readTree(exchange.getRequestBody()).path("edge"))
          : new Reply(415, "");
    }
    if (method.equals("DELETE") && path.matches(LINEAGE + "/table/[\\w-]+/table/[\\w-]+")) {
      String[] parts = path.split("/");
      return new Reply(edges.remove(key(parts[5], parts[7])) == null ? 404 : 200, "");
    }
    return new Reply(405, "");
  }

  private Reply put(JsonNode edge) {
    String from = edge.at("/fromEntity/id").asText();
    String to = edge.at("/toEntity/id").asText();
    if (!tables.containsKey(from) || !tables.containsKey(to)) {
      return new Reply(404, "{}");
    }
    JsonNode details = edge.path("lineageDetails");
    boolean valid =
        edge.findValuesAsText("type").equals(List.of("table", "table"))
            && details.properties().stream().allMatch(it -> DETAILS.contains(it.getKey()));
    for (JsonNode column : details.path("columnsLineage")) {
      valid &= has(to, column.path("toColumn"));
      for (JsonNode source : column.path("fromColumns")) {
        valid &= has(from, source);
      }
    }
    if (valid) {
      edges.put(key(from, to), details);
    }
    return new Reply(valid ? 200 : 400, "");
  }

  private boolean has(String table, JsonNode column) {
    return table(table).path("columns").findValues("fullyQualifiedName").contains(column);
  }

  private String key(String from, String to) {
    return table(from).path("fullyQualifiedName").asText()
        + " -> "
        + table(to).path("fullyQualifiedName").asText();
  }

  private JsonNode table(String id) {
    return tables.getOrDefault(id, JSON.createObjectNode());
  }

  private static String idOf(String qualifiedName) {
    return UUID.nameUUIDFromBytes(qualifiedName.getBytes(UTF_8)).toString();
  }
}
