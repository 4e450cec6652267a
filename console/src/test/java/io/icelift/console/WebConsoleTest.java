package io.icelift.console;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.console.ServedConsole.Session;
import io.icelift.engine.Cancellation;
import io.icelift.preview.SubTaskPlan;
import io.icelift.store.Codes;
import io.icelift.store.ConfigVersions;
import io.icelift.store.Lease;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebConsoleTest {
  private static final Pattern OPEN =
      Pattern.compile(".* /(assets/.*|sign-in|language|v1/openapi.json)");
  private static final Pattern FOR_VIEWERS =
      Pattern.compile(
          "GET /(v1/)?(|tasks?|task/settings|config|sub|history|diff|launch|run|tables?)|POST /sign-out");
  private static final ObjectMapper JSON = new ObjectMapper();

  private static ServedConsole site;

  @BeforeAll
  static void serve(@TempDir Path directory) throws IOException {
    site = new ServedConsole(directory);
    site.database.execute(
        "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username, password) VALUES ('shop', '"
            + site.database.url()
            + "', 'sa', NULL)");
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  @Test
  void everyRouteTakesItsRoleAndEveryActionItsCsrfToken() {
    assertThat(site.routes).hasSizeGreaterThan(60);
    List<String> roles = List.of("viewer", "editor", "admin");
    for (String route : site.routes.stream().filter(OPEN.asMatchPredicate().negate()).toList()) {
      int least = FOR_VIEWERS.matcher(route).matches() ? 0 : route.contains("/datasource") ? 2 : 1;
      boolean isApi = route.contains(" /v1/");
      assertThat(site.send(route, "").statusCode())
          .as(route)
          .isEqualTo(!isApi && route.startsWith("GET") ? 303 : 401);
      for (int role = 0; role < roles.size(); role++) {
        Session session = site.signIn(roles.get(role));
        if (isApi || route.startsWith("POST")) {
          assertThat(site.browse(new Session(session.cookie(), "wrong"), route, "").statusCode())
              .as(route)
              .isEqualTo(isApi ? 401 : 403);
        }
        int status =
            (isApi ? site.call(roles.get(role), route, "{}") : site.browse(session, route, ""))
                .statusCode();
        assertThat(status)
            .as("%s as %s", route, roles.get(role))
            .isIn(role < least ? List.of(403) : List.of(200, 303, 400));
      }
    }
  }

  @Test
  void signingInLeadsNowhereElseAndEndsWithSigningOut() {
    HttpResponse<String> signedIn =
        site.send(
            "POST /sign-in?next=//elsewhere.invalid",
            "token=viewer-token",
            "X-Forwarded-Proto",
            "https");
    assertThat(signedIn.headers().firstValue("Location")).contains("/");
    assertThat(signedIn.headers().firstValue("Set-Cookie").orElseThrow())
        .contains("HttpOnly", "SameSite=Lax", "Secure")
        .doesNotContain("viewer-token");
    assertThat(signedIn.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    assertThat(site.send("POST /sign-in", "token=wrong").statusCode()).isEqualTo(401);
    assertThat(
            site.send("POST /sign-in", "token=viewer-token", "Sec-Fetch-Site", "cross-site")
                .statusCode())
        .isEqualTo(401);

    Session session = site.signIn("viewer");
    site.browse(session, "POST /sign-out", "");
    assertThat(site.browse(session, "GET /", "").statusCode()).isEqualTo(303);
  }

  @Test
  void anEditorReachesAProcessorClassByNoRoad() {
    addTask("roads");
    site.database.execute(
        "UPDATE t_etl_v2_sub SET processor = 'com.example.Mine' WHERE main_code = 'roads' AND sub_code = 'a'");
    assertThat(site.call("viewer", "GET /v1/config?main=roads", "").body())
        .contains("\"version\":2");
    assertThat(save("editor", "roads", "a", 2, "~processor~: null").statusCode()).isEqualTo(200);

    String row = "{~main~: ~roads~, ~sub~: ~a~, ~row~: {~processor~: ~com.example.Mine~}}";
    String rollback = "{~main~: ~roads~, ~to~: 2, ~version~: 3, ~reason~: ~r~, ~subs~: [%s]}";
    assertThat(
            List.of(
                save("editor", "roads", "a", 3, "~processor~: ~com.example.Mine~"),
                site.call("editor", "POST /v1/sub/plan", row),
                site.call("editor", "POST /v1/sub/try", row),
                site.call("editor", "POST /v1/rollback", rollback.formatted("")),
                site.call("editor", "POST /v1/rollback", rollback.formatted("~A~")),
                site.browse(
                    site.signIn("editor"),
                    "POST /sub/save",
                    "main=roads&sub=a&version=3&reason=r&row.processor=com.example.Mine"),
                site.call(
                    "editor",
                    "POST /v1/task/save",
                    "{~main~: ~roads~, ~version~: 3, ~reason~: ~r~, ~row~: {~options~: ~mask_key: '${env:X}'~}}"),
                site.call(
                    "editor",
                    "POST /v1/schema/apply",
                    "table_name: a.b\ntable_properties: {write.data.path: x}")))
        .allSatisfy(
            reply -> {
              assertThat(reply.statusCode()).isEqualTo(403);
              assertThat(reply.body()).contains("Only an admin may");
            });
    assertThat(site.call("admin", "POST /v1/rollback", rollback.formatted("")).body())
        .contains("\"saved\":true");
    assertThat(
            site.database.query(
                "SELECT author FROM t_etl_v2_config_version WHERE main_key = 'roads' ORDER BY version"))
        .containsExactly("NULL", "NULL", "editor", "admin");
  }

  @Test
  void onboardingLeavesIceliftsOwnTablesAndOrphanedProcessorsToAdmins() {
    String request =
        "{~source_db~: ~shop~, ~main~: ~own~, ~into~: ~iceberg.own~, ~tables~: [~t_etl_v2_datasource~], ~dry_run~: true}";
    assertThat(site.call("admin", "POST /v1/onboard", request).body())
        .contains("iceberg.own.t_etl_v2_datasource");
    assertThat(site.call("editor", "POST /v1/onboard", request).body())
        .contains("\"added\"")
        .doesNotContain("t_etl_v2_");
    site.database.execute(
        "INSERT INTO t_etl_v2_sub (main_code, sub_code, processor) VALUES ('own', 'left', 'com.example.Mine')");
    assertThat(site.call("editor", "POST /v1/onboard", request).statusCode()).isEqualTo(403);
  }

  @Test
  void ofTwoEditsOfOneRowTheLaterIsRefused() {
    addTask("race");
    assertThat(save("editor", "race", "a", 1, "~sort_order~: 1").statusCode()).isEqualTo(200);
    assertThat(save("admin", "race", "a", 1, "~sort_order~: 2").statusCode()).isEqualTo(409);
    assertThat(save("admin", "race", "b", 1, "~sort_order~: 3").statusCode()).isEqualTo(200);
    assertThat(save("admin", "race", "b", 3, "~sort_order~: ~many~").statusCode()).isEqualTo(422);
    assertThat(
            site.call(
                    "editor",
                    "POST /v1/sub/remove",
                    "{~main~: ~race~, ~sub~: ~a~, ~version~: 3, ~reason~: ~r~, ~dryrun~: true}")
                .body())
        .contains("no field 'dryrun'", "dry_run");
    assertThat(
            site.database.query(
                "SELECT sort_order FROM t_etl_v2_sub WHERE main_code = 'race' ORDER BY sub_code"))
        .containsExactly("1", "3");
  }

  @Test
  void secretsAreNeverShownAndOutlastAnEdit() {
    addTask("vault");
    String options = "{table_properties: {secret: hush-1}}";
    String datasource =
        "{%s ~reason~: ~r~, ~row~: {~source_db~: ~vault~, ~jdbc_url~: ~jdbc:h2:mem:v;password=%s~, ~password~: ~%s~, ~max_connections~: %d}}";
    List<HttpResponse<String>> replies = new ArrayList<>();
    replies.add(
        site.call(
            "admin", "POST /v1/datasource/save", datasource.formatted("", "hush-2", "hush-3", 1)));
    replies.add(
        site.call(
            "admin",
            "POST /v1/datasource/save",
            datasource.formatted("~name~: ~vault~,", "***", "***", 2)));
    replies.add(
        save("admin", "vault", "a", 1, "~source_db~: ~vault~, ~options~: ~" + options + "~"));
    replies.add(
        save(
            "editor",
            "vault",
            "a",
            2,
            "~sort_order~: 1, ~options~: ~{table_properties: {secret: \\~***\\~}}~"));
    Session admin = site.signIn("admin");
    Stream.of(
            "/datasources",
            "/datasource?name=vault",
            "/sub?main=vault&sub=a",
            "/diff?main=vault&from=0",
            "/history?main=vault",
            "/rollback?main=vault&to=1&version=3")
        .forEach(page -> replies.add(site.browse(admin, "GET " + page, "")));
    Stream.of("datasources", "config?main=vault&sub=a", "diff?main=vault&from=0")
        .forEach(path -> replies.add(site.call("admin", "GET /v1/" + path, "")));

    assertThat(replies)
        .allSatisfy(
            reply -> {
              assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
              assertThat(reply.body()).doesNotContain("hush");
            });
    assertThat(
            site.database.query(
                "SELECT jdbc_url, password, max_connections FROM t_etl_v2_datasource WHERE source_db = 'vault'"))
        .containsExactly("jdbc:h2:mem:v;password=hush-2|hush-3|2");
    assertThat(
            site.database.query(
                "SELECT options FROM t_etl_v2_sub WHERE main_code = 'vault' AND sort_order = 1"))
        .containsExactly(options);
    save("editor", "vault", "b", 3, "~options~: ~{mask: {password: drop}}~");
    assertThat(site.call("viewer", "GET /v1/config?main=vault&sub=b", "").body())
        .contains("{password: drop}");
  }

  @Test
  void anEditorCannotHaveAStatementsSecretPutBackOrQuoted() {
    addTask("lure");
    String url = "jdbc:h2:mem:x;password=";
    site.database.execute(
        "UPDATE t_etl_v2_sub SET custom_sql = 'CREATE TEMPORARY VIEW v USING jdbc OPTIONS (url ''"
            + url
            + "hush-4;x=1'')' WHERE main_code = 'lure' AND sub_code = 'a'");

    assertThat(site.call("viewer", "GET /v1/config?main=lure&sub=a", "").body())
        .contains(url + "***");
    assertThat(
            save("editor", "lure", "a", 2, "~custom_sql~: ~SELECT hex('" + url + "***;x=1') AS a~")
                .body())
        .contains("type the secret in again");

    site.database.execute(
        "UPDATE t_etl_v2_sub SET custom_sql = 'CALL a.b(password => ''hush-5'' ' WHERE main_code = 'lure' AND sub_code = 'a'");
    assertThat(save("editor", "lure", "b", 2, "~sort_order~: 1").body())
        .contains("parentheses")
        .doesNotContain("hush");
  }

  @Test
  void aPlanHasNoSecretOfItsStatements() {
    List<String> none = List.of();
    List<String> statements = List.of("CREATE VIEW v USING jdbc OPTIONS (password 'hush')");
    SubTaskPlan plan =
        new SubTaskPlan(
            1,
            "a",
            SubTaskPlan.Outlook.READY,
            none,
            null,
            List.of(),
            statements,
            none,
            List.of(),
            none,
            none,
            null);

    assertThat(plan.statements())
        .containsExactly("CREATE VIEW v USING jdbc OPTIONS (password '***')");
  }

  @Test
  void rollingBackOneSubTaskRevivesNoOrphanedProcessor() {
    addTask("orphan");
    site.database.execute(
        "DELETE FROM t_etl_v2_main WHERE main_code = 'orphan'",
        "UPDATE t_etl_v2_sub SET processor = 'com.example.Mine' WHERE main_code = 'orphan' AND sub_code = 'b'");
    long version = new ConfigVersions(site.store).current("orphan").version();

    assertThat(
            site.call(
                    "editor",
                    "POST /v1/rollback",
                    "{~main~: ~orphan~, ~to~: 1, ~version~: %d, ~reason~: ~r~, ~subs~: [~a~]}"
                        .formatted(version))
                .body())
        .contains("runs a processor class");
  }

  @Test
  void ofTwoFormsOfOneDatasourceTheLaterIsRefused() {
    site.database.execute(
        "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url) VALUES ('both', 'jdbc:h2:mem:both')");
    Session admin = site.signIn("admin");
    String revision =
        Pattern.compile("name=\"revision\" value=\"([^\"]+)")
            .matcher(site.browse(admin, "GET /datasource?name=both", "").body())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    String form = "name=both&reason=r&revision=" + revision + "&row.username=";

    assertThat(site.browse(admin, "POST /datasource/save", form + "first").statusCode())
        .isEqualTo(303);
    assertThat(site.browse(admin, "POST /datasource/save", form + "second").statusCode())
        .isEqualTo(409);
    assertThat(
            site.database.query(
                "SELECT username FROM t_etl_v2_datasource WHERE source_db = 'both'"))
        .containsExactly("first");
  }

  @Test
  void theOverviewPutsFailuresFirstAndThenWhatIsLate() throws IOException {
    addRun("z-failed", "FAILED", null);
    addRun("y-late", "SUCCEEDED", "0 2 * * *");
    addRun("a-fine", "SUCCEEDED", "0 0 2 1 1 ? 2099");

    JsonNode tasks = JSON.readTree(site.call("viewer", "GET /v1/tasks", "").body()).get("tasks");

    assertThat(tasks)
        .extracting(it -> it.get("main_code").asText())
        .containsSubsequence("z-failed", "y-late", "a-fine");
    assertThat(tasks.findValuesAsText("missed_firing"))
        .containsOnlyOnce("2020-01-02T02:00:00Z")
        .containsOnly("2020-01-02T02:00:00Z", "null");
  }

  @Test
  void cancellingReachesARunThatWasStartedElsewhere() throws Exception {
    addRun("live", "RUNNING", null);
    Cancellation run = new Cancellation();
    CompletableFuture<Optional<String>> stopped = new CompletableFuture<>();
    try (Cancellation.Registration unused = run.onCancel(() -> stopped.complete(run.reason()));
        Lease lease = site.store.leases().acquire("live", "live", false, run, notice -> {})) {
      assertThat(site.call("editor", "POST /v1/run/start", "{~main~: ~live~}").statusCode())
          .isEqualTo(409);
      assertThat(site.browse(site.signIn("editor"), "GET /run?id=live", "").body())
          .contains("Cancel run", "every 2s");
      assertThat(site.call("editor", "POST /v1/run/cancel", "{~id~: ~live~}").statusCode())
          .isEqualTo(200);
      assertThat(stopped.get(30, TimeUnit.SECONDS)).contains("Cancelled by editor.");
      lease.check();
    }
    assertThat(site.call("editor", "POST /v1/run/cancel", "{~id~: ~live~}").body())
        .contains("is not running");
  }

  @Test
  void openApiDescribesEveryCall() throws IOException {
    JsonNode document = JSON.readTree(site.send("GET /v1/openapi.json", "").body());

    assertThat(site.routes.stream().filter(it -> it.contains(" /v1/") && !it.endsWith(".json")))
        .isNotEmpty()
        .allSatisfy(
            route ->
                assertThat(
                        document
                            .get("paths")
                            .path(route.split(" ")[1])
                            .has(Codes.fold(route.split(" ")[0])))
                    .isTrue());
    assertThat(document.findValuesAsText("$ref"))
        .isNotEmpty()
        .allSatisfy(
            ref -> assertThat(document.at(ref.substring(1)).has("properties")).as(ref).isTrue());
    assertThat(document.at("/components/schemas/EditsSubEdit/required").toString())
        .isEqualTo("[\"main\",\"version\"]");
  }

  private static HttpResponse<String> save(
      String role, String main, String sub, int version, String cells) {
    return site.call(
        role,
        "POST /v1/sub/save",
        "{~main~: ~%s~, ~sub~: ~%s~, ~version~: %d, ~reason~: ~r~, ~row~: {%s}}"
            .formatted(main, sub, version, cells));
  }

  /** At version 1, with the sub-tasks a and b. */
  private static void addTask(String code) {
    site.database.execute(
        "INSERT INTO t_etl_v2_main (main_code, source_db) VALUES ('" + code + "', 'shop')",
        "INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table) VALUES ('%1$s', 'a', 'a', 'iceberg.%1$s.a'), ('%1$s', 'b', 'b', 'iceberg.%1$s.b')"
            .formatted(code));
    assertThat(site.call("viewer", "GET /v1/config?main=" + code, "").body())
        .contains("\"version\":1");
  }

  /** A main task with one old run, whose id is the task's code. */
  private static void addRun(String code, String status, String cron) {
    site.database.execute(
        "INSERT INTO t_etl_v2_main (main_code, schedule_cron) VALUES ('%s', '%s')"
            .formatted(code, requireNonNullElse(cron, "")),
        """
        INSERT INTO t_etl_v2_run (run_id, main_code, main_key, run_number, config_version, biz_date, parameters, sub_codes, full_refresh, dry_run, started_at, status)
        VALUES ('%1$s', '%1$s', '%1$s', 1, 1, '2019-12-31', '{}', '[]', FALSE, FALSE, '2020-01-01 02:00:00', '%2$s')"""
            .formatted(code, status));
  }
}
