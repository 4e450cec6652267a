package io.icelift.server.http;

import static io.icelift.server.schema.SchemaSite.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.IceliftException;
import io.icelift.lake.declared.TableFile;
import io.icelift.server.schema.SchemaSite;
import io.icelift.settings.ServerSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ApiServerTest {
  private static final String VALIDATE = "/v1/schema/validate";
  private static final String APPLY = "/v1/schema/apply";
  private static final String VIEWER = "viewer-0123456789";
  private static final String EDITOR = "editor-0123456789";
  private static final String ID = "{name: id, type: long}";

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private SchemaSite site;
  private ApiServer server;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    site =
        new SchemaSite(
            directory,
            "server: {port: 0, tokens: [{name: review, role: Viewer, token: %s}, {name: ci, role: editor, token: %s}]}"
                .formatted(VIEWER, EDITOR));
    server = new ApiServer(site.settings().server(), site.store(), site.service());
  }

  @AfterAll
  void stop() throws IOException {
    if (site != null) {
      server.close();
      site.close();
    }
  }

  @Test
  void aViewerValidatesAndAnEditorApplies() throws Exception {
    String file = table("ods.roles", ID);

    assertThat(post(VALIDATE, VIEWER, file).body())
        .isEqualTo(
            """
            {"status":"OK","message":"1 change to 1 table, all safe.","changes":[{"table":"lake.ods.roles",\
            "kind":"create_table","description":"Create the table with 1 column","safe":true,\
            "reason":"It does not exist yet.","sub_tasks":[]}],"tables":[{"table":"lake.ods.roles","outcome":"pending"}]}
            """);
    assertError(post(APPLY, VIEWER, file), 403, "review has the role viewer");
    assertThat(post(APPLY + "?note=by+Ana", EDITOR, file).body())
        .startsWith("{\"status\":\"OK\",\"message\":\"Applied 1 change");
    assertThat(site.service().history("ods.roles", 9))
        .extracting(row -> row.appliedBy() + " " + row.note())
        .containsExactly("ci by Ana");
    assertError(
        post(VALIDATE, EDITOR, table("ods.roles", "{name: id, type: int}")), 422, "narrows");
    assertThat(get(server, "/metrics").body())
        .contains(
            "icelift_schema_tables_total{outcome=\"applied\"} 1.0",
            "icelift_http_requests_total{code=\"403\",route=\"/v1/schema/apply\"} 1.0");
  }

  @Test
  void everyFailureSaysError() throws Exception {
    assertError(
        send(request(server, VALIDATE).POST(BodyPublishers.noBody())),
        401,
        "Authorization: Bearer");
    assertError(post(VALIDATE, VIEWER + "0", ""), 401, "not known");
    assertError(post(VALIDATE, VIEWER, ""), 400, "declares no table");
    assertError(post(VALIDATE, VIEWER, "\"status\":\"OK\": ["), 400, "not valid YAML");
    assertError(post("/v1/schema/drop", EDITOR, ""), 404, "not found");
    assertError(get(server, VALIDATE), 405, "Method Not Allowed");
    assertError(post(VALIDATE, "x".repeat(20_000), ""), 431, "Too Large");
  }

  @Test
  void refusesWhatIsPastALimit() throws Exception {
    byte[] large = new byte[TableFile.MOST_BYTES + 1];
    assertError(post(VALIDATE, VIEWER, BodyPublishers.ofByteArray(large)), 413, "4 MiB");
    assertError(
        post(VALIDATE, VIEWER, BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large))),
        413,
        "4 MiB");
    assertError(post(VALIDATE, VIEWER, "a: " + "[".repeat(100_000)), 400, "levels of nesting");
    assertError(post(VALIDATE, VIEWER, "a: " + "x".repeat(4_000_000)), 400, "a line of over");
    assertError(
        post(VALIDATE, VIEWER, "a: &a [1]\nb: [" + "*a,".repeat(1001) + "]"), 400, "aliases");
  }

  @Test
  void errorsNameTheFileThatAMarkerStarts() throws Exception {
    String body =
        "--- # file: a.yaml\n"
            + table("ods.a", ID)
            + "--- # file: new name.yaml\r\n\uFEFF---\r\n"
            + table("ods.b", "{name: id, type: lnog}");

    assertError(post(VALIDATE, VIEWER, body), 400, "\"new name.yaml, line 4: type:");
  }

  @Test
  void withoutTokensItMakesOneAndStaysOnLoopback() throws Exception {
    try (ApiServer open =
        new ApiServer(
            new ServerSettings("0.0.0.0", 0, List.of(), null), site.store(), site.service())) {
      HttpRequest.Builder request =
          request(open, VALIDATE).POST(BodyPublishers.ofString(table("ods.t", ID)));

      assertThat(open.url()).startsWith("http://127.0.0.1:");
      assertThat(send(request).statusCode()).isEqualTo(401);
      assertThat(
              send(request.header("Authorization", "Bearer " + open.generatedToken())).statusCode())
          .isEqualTo(200);
    }
  }

  @Test
  void aTakenPortIsExplained() {
    ServerSettings taken =
        new ServerSettings("127.0.0.1", URI.create(server.url()).getPort(), List.of(), null);

    assertThatThrownBy(() -> new ApiServer(taken, site.store(), site.service()))
        .isInstanceOf(IceliftException.class)
        .hasMessageContainingAll("Cannot listen on", "server.port");
  }

  @Test
  void healthFollowsTheConfigDatabase(@TempDir Path directory) throws Exception {
    try (SchemaSite own = new SchemaSite(directory, "server: {port: 0}");
        ApiServer watched = new ApiServer(own.settings().server(), own.store(), own.service())) {
      assertThat(get(watched, "/health").body()).isEqualTo("{\"status\":\"OK\"}\n");
      own.stopConfigDatabase();
      assertError(get(watched, "/health"), 503, "config database");
    }
  }

  private static void assertError(HttpResponse<String> response, int code, String text) {
    assertThat(response.body())
        .startsWith("{\"status\":\"ERROR\",\"message\":\"")
        .contains(text, "\"changes\":[")
        .doesNotContain("\"status\":\"OK\"");
    assertThat(response.statusCode()).isEqualTo(code);
  }

  private HttpResponse<String> post(String path, String token, String body) throws Exception {
    return post(path, token, BodyPublishers.ofString(body));
  }

  private HttpResponse<String> post(String path, String token, BodyPublisher body)
      throws Exception {
    // The type that curl sends unless it is told another.
    return send(
        request(server, path)
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(body));
  }

  private HttpResponse<String> get(ApiServer from, String path) throws Exception {
    return send(request(from, path));
  }

  private static HttpRequest.Builder request(ApiServer to, String path) {
    return HttpRequest.newBuilder(URI.create(to.url() + path));
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return client.send(request.build(), BodyHandlers.ofString());
  }
}
