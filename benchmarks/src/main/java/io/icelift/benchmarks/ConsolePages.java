package io.icelift.benchmarks;

import static java.util.stream.Collectors.joining;

import io.icelift.testkit.ScratchDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Times the console's pages, with 5,000 sub-tasks and a million rows of history in MySQL. */
final class ConsolePages {
  private static final int RUNS = 200;
  private static final int SMALL_TASKS = 40;
  private static final int REQUESTS = 15;

  /** Each with a text that only the right page has. The task big has 1,000 sub-tasks. */
  private static final List<List<String>> PAGES =
      List.of(
          List.of("/", "5,000"),
          List.of("/task?main=small1", "iceberg.small1.t99"),
          List.of("/task?main=big", "of 1,000"),
          List.of("/task?main=big&q=t999", "iceberg.big.t999"),
          List.of("/sub?main=big&sub=t500", "iceberg.big.t500"),
          List.of("/run?id=big-150", "1,000 / 1,000"),
          List.of("/history?main=small1", "/run?id=small1-200"),
          List.of("/history?main=big", "/run?id=big-200"),
          List.of("/history?main=big&sub=t500", "/run?id=big-200"),
          List.of("/diff?main=big", "iceberg.big.t0"),
          List.of("/tables", "of 5,000"),
          List.of("/table?name=iceberg.big.t500", "shop.db"));

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .build();
  private final String url;

  private ConsolePages(String url) {
    this.url = url;
  }

  static void run() {
    // A lab of its own, so that the other benchmarks do not meet this history.
    try (Lab lab = new Lab(Path.of("").toAbsolutePath(), List.of())) {
      fill(lab.control());
      lab.serve(
          listening ->
              new ConsolePages(listening.get("url").asText())
                  .measure(listening.get("token").asText()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void measure(String token) throws IOException, InterruptedException {
    send(
        HttpRequest.newBuilder(URI.create(url + "/sign-in"))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString("token=" + token)));
    send(
        HttpRequest.newBuilder(URI.create(url + "/v1/schema/apply"))
            .header("Authorization", "Bearer " + token)
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "table_name: big.t500\nschema: {columns: [{name: id, type: long}]}")));
    for (List<String> page : PAGES) {
      double first = millis(page);
      List<Double> later = new ArrayList<>();
      for (int i = 0; i < REQUESTS; i++) {
        later.add(millis(page));
      }
      Collections.sort(later);
      Benchmark.print(
          "console: %-30s first %4.0f ms, then median %3.0f ms, slowest of %d %3.0f ms",
          page.get(0), first, later.get(REQUESTS / 2), REQUESTS, later.get(REQUESTS - 1));
    }
  }

  private double millis(List<String> page) throws IOException, InterruptedException {
    long start = System.nanoTime();
    String html = send(HttpRequest.newBuilder(URI.create(url + page.get(0))));
    double millis = (System.nanoTime() - start) / 1e6;
    if (!html.contains(page.get(1))) {
      throw new IllegalStateException(page + " answered " + html);
    }
    return millis;
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> reply = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (reply.statusCode() >= 400) {
      throw new IllegalStateException(reply + ": " + reply.body());
    }
    return reply.body();
  }

  private static void fill(ScratchDatabase database) {
    database.execute(
        "CREATE TABLE n (i INT PRIMARY KEY)",
        IntStream.range(0, 1000)
            .mapToObj(i -> "(" + i + ")")
            .collect(joining(",", "INSERT INTO n VALUES ", "")),
        """
        INSERT INTO t_etl_v2_main (main_code, source_db, schedule_cron)
        SELECT IF(i = 0, 'big', CONCAT('small', i)), 'shop', '0 2 * * *' FROM n WHERE i <= %d"""
            .formatted(SMALL_TASKS),
        """
        INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, incr_field, depends_on, custom_sql, options)
        SELECT main_code, CONCAT('t', i), CONCAT('t', i), CONCAT('iceberg.', main_code, '.t', i), 'updated_at',
          IF(i % 5 = 0, NULL, CONCAT('t', i - 1)), 'status <> ''X''', '{checks: [{not_null: id}]}'
        FROM t_etl_v2_main JOIN n ON i < IF(main_code = 'big', 1000, 100)""",
        """
        INSERT INTO t_etl_v2_lineage (edge_id, pair_id, main_key, main_code, sub_code, source_table, target_table, column_map, run_id, config_version)
        SELECT SHA2(target_table, 256), SHA2(target_table, 256), main_code, main_code, sub_code,
          JSON_ARRAY('shop', 'db', CONCAT(main_code, sub_code)), JSON_ARRAY('iceberg', main_code, sub_code), '[]', 'none', 1
        FROM t_etl_v2_sub""",
        """
        INSERT INTO t_etl_v2_run (run_id, main_code, main_key, run_number, config_version, biz_date, parameters, sub_codes,
          full_refresh, dry_run, started_at, finished_at, status)
        SELECT CONCAT(main_code, '-', i), main_code, main_code, i, 1, '2024-01-01' + INTERVAL i DAY, '{}', '[]', FALSE, FALSE,
          '2024-01-02 02:00' + INTERVAL i DAY, '2024-01-02 02:20' + INTERVAL i DAY, 'SUCCEEDED'
        FROM t_etl_v2_main JOIN n ON i BETWEEN 1 AND %d"""
            .formatted(RUNS),
        """
        INSERT INTO t_etl_v2_sub_run (run_id, step, sub_code, target_table, status, started_at, duration_ms, write_mode, read_window,
          rows_read, rows_written, rows_deleted, invalid_values, files_deleted, bytes_deleted, maintenance, notes, warnings)
        SELECT STRAIGHT_JOIN run_id, i + 1, CONCAT('t', i), CONCAT('iceberg.', main_code, '.t', i), 'SUCCEEDED', started_at + INTERVAL i SECOND, 900,
          'upsert', CONCAT('updated_at >= ', started_at), 1000 + i, 900 + i, 10, 0, 0, 0, '[]', '[]', '[]'
        FROM t_etl_v2_run JOIN n ON i < IF(main_code = 'big', 1000, 100)""",
        "ANALYZE TABLE t_etl_v2_run, t_etl_v2_sub_run");
    Benchmark.print(
        "console: %s sub-tasks, %s rows of history",
        database.query("SELECT COUNT(*) FROM t_etl_v2_sub").get(0),
        database.query("SELECT COUNT(*) FROM t_etl_v2_sub_run").get(0));
  }
}
