package io.icelift.benchmarks;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Times requests to {@code icelift serve}: tables of 30 columns, each loaded by a sub-task. */
final class SchemaApi {
  private static final int TABLES = 200;
  private static final int COLUMNS = 30;
  private static final int SINGLE_REQUESTS = 100;
  private static final List<String> TYPES =
      List.of("long", "string", "timestamp", "\"decimal(18,2)\"", "boolean", "\"list<string>\"");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Lab lab;
  private final JsonNode listening;

  private SchemaApi(Lab lab, JsonNode listening) {
    this.lab = lab;
    this.listening = listening;
  }

  static void run(Lab lab, int runs) {
    lab.serve(listening -> new SchemaApi(lab, listening).measure(runs));
  }

  private void measure(int runs) throws IOException, InterruptedException {
    Map<String, List<Double>> seconds = new LinkedHashMap<>();
    // Round 0 meets a server that has just started, and is reported apart.
    for (int round = 0; round <= runs; round++) {
      String namespace = "schema_" + round;
      addSubTasks(namespace);
      Map<String, Double> times = new LinkedHashMap<>();
      times.put("validate new", post("validate", namespace, TABLES, COLUMNS, TABLES));
      times.put("create", post("apply", namespace, TABLES, COLUMNS, TABLES));
      times.put("validate a new column", post("validate", namespace, TABLES, COLUMNS + 1, TABLES));
      times.put("add it", post("apply", namespace, TABLES, COLUMNS + 1, TABLES));
      times.put("apply again", post("apply", namespace, TABLES, COLUMNS + 1, 0));
      if (round == 0) {
        Benchmark.print("schema: %d tables, just started: %s", TABLES, describe(times));
      } else {
        times.forEach(
            (step, time) -> seconds.computeIfAbsent(step, unused -> new ArrayList<>()).add(time));
      }
    }
    Map<String, Double> medians = new LinkedHashMap<>();
    seconds.forEach((step, times) -> medians.put(step, quantile(times, 0.5)));
    Benchmark.print("schema: %d tables, warm: %s", TABLES, describe(medians));

    List<Double> singles = new ArrayList<>();
    for (int i = 0; i < SINGLE_REQUESTS; i++) {
      singles.add(1000 * post("validate", "schema_0", 1, COLUMNS + 2, 1));
    }
    Benchmark.print(
        "schema: validate one changed table, among %d sub-tasks: median %.0f ms, slowest of %d %.0f ms",
        TABLES * (runs + 1), quantile(singles, 0.5), SINGLE_REQUESTS, quantile(singles, 1));
  }

  private void addSubTasks(String namespace) {
    lab.control()
        .execute(
            "INSERT INTO t_etl_v2_main (main_code, source_db) VALUES ('" + namespace + "', 'shop')",
            IntStream.range(0, TABLES)
                .mapToObj(
                    i -> "('t%2$d', '%1$s', 't%2$d', 'iceberg.%1$s.t%2$d')".formatted(namespace, i))
                .collect(
                    joining(
                        ", ",
                        "INSERT INTO t_etl_v2_sub (sub_code, main_code, source_table, target_table) VALUES ",
                        "")));
  }

  /** The seconds that it took. Fails unless so many changes come back, each with its sub-task. */
  private double post(String action, String namespace, int tables, int columns, int changes)
      throws IOException, InterruptedException {
    String body =
        IntStream.range(0, tables)
            .mapToObj(i -> table(namespace + ".t" + i, columns))
            .collect(joining("---\n"));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(listening.get("url").asText() + "/v1/schema/" + action))
            .header("Authorization", "Bearer " + listening.get("token").asText())
            .POST(BodyPublishers.ofString(body))
            .build();
    long start = System.nanoTime();
    String text = client.send(request, BodyHandlers.ofString()).body();
    double seconds = (System.nanoTime() - start) / 1e9;
    JsonNode reply = JSON.readTree(text);
    if (!reply.path("status").asText().equals("OK")
        || reply.path("changes").size() != changes
        || reply.findValues("sub_code").size() != changes) {
      throw new IllegalStateException(action + " answered " + text);
    }
    return seconds;
  }

  private static String table(String name, int columns) {
    return IntStream.range(0, columns)
        .mapToObj(
            i ->
                "    - {name: c%d, type: %s, doc: \"column %d\"}\n"
                    .formatted(i, TYPES.get(i % TYPES.size()), i))
        .collect(
            joining(
                "",
                "table_name: " + name + "\nschema:\n  columns:\n",
                "partition_spec: [{field: c2, transform: day}]\n"));
  }

  private static String describe(Map<String, Double> seconds) {
    return seconds.entrySet().stream()
        .map(step -> String.format(Locale.ROOT, "%s %.2f s", step.getKey(), step.getValue()))
        .collect(joining(", "));
  }

  private static double quantile(List<Double> values, double fraction) {
    return values.stream().sorted().toList().get((int) Math.round((values.size() - 1) * fraction));
  }
}
