package io.icelift.receivers;

import static io.icelift.receivers.Site.RUN;
import static io.icelift.receivers.Site.report;
import static io.icelift.receivers.Site.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import io.icelift.lineage.Derivation;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Origin;
import io.icelift.lineage.Provenance;
import io.icelift.lineage.Report;
import io.icelift.store.Status;
import io.icelift.testkit.Webhook;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenLineageTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Flow FLOW =
      new Flow(
          table("iceberg.ods.people"),
          new Provenance(
              Set.of(table("crm.shop.users"), table("erp.public.staff")),
              Map.of(
                  "phone",
                  Set.of(new Origin(table("crm.shop.users"), "tel", Derivation.MASKED)),
                  "dt",
                  Set.of()),
              Set.of(new Origin(table("erp.public.staff"), "id", Derivation.JOIN))));

  @TempDir Path directory;

  @Test
  void eventsWaitForTheReceiverAndHaveTheRequiredFields() throws IOException {
    String http = "{openlineage: {transport: {type: http, url: '%s'}}}";
    try (Webhook receiver = new Webhook();
        Site site = new Site(directory, http.formatted(receiver.uri().resolve("/elsewhere")))) {
      site.run(
          Set.of("a"),
          Report.bare(RUN, null),
          report("a", Status.SUCCEEDED, null, "SELECT 1", FLOW),
          report(
              "a",
              Status.FAILED,
              "Cannot run OPTIONS (token 'hidden') WHERE c = 'marker-parameter'",
              null,
              FLOW));
      assertThat(site.deliver().problem()).startsWith("HTTP 404");
      List<String> waiting =
          site.database.query("SELECT message FROM t_etl_v2_lineage_outbox ORDER BY id");

      site.configure(http.formatted(receiver.uri()));
      assertThat(site.deliver().delivered()).isEqualTo(3);

      List<JsonNode> events = read(receiver.bodies());
      events.forEach(RequiredFields::check);
      assertThat(events).isEqualTo(read(waiting));
      assertThat(events.toString()).doesNotContain(Site.PASSWORD, "hidden", "marker-parameter");
      assertThat(events)
          .extracting(it -> it.at("/job/name").asText() + " " + it.get("eventType").asText())
          .containsExactly("m START", "m.a COMPLETE", "m.a FAIL");
      JsonNode done = events.get(1);
      assertThat(done.at("/run/facets/parent/run/runId"))
          .isEqualTo(events.get(0).at("/run/runId"))
          .isNotEqualTo(done.at("/run/runId"));
      assertThat(done.at("/job/facets/sql/query").asText()).isEqualTo("SELECT 1");
      assertThat(done.at("/run/facets/icelift").toString())
          .contains("\"configVersion\":7", "\"engineId\":\"application_1_1\"", "\"rowsRead\":3");
      assertThat(done.get("inputs"))
          .extracting(it -> it.get("namespace").asText() + " " + it.get("name").asText())
          .containsExactly(
              "mysql://db.example:3306 shop.users",
              "postgres://pg.example:6432 books.public.staff");
      JsonNode output = done.at("/outputs/0");
      assertThat(output.get("namespace").asText() + " " + output.get("name").asText())
          .isEqualTo("hive://hms.example:9083 ods.people");
      assertThat(output.at("/outputFacets/outputStatistics/rowCount").asInt()).isEqualTo(2);
      JsonNode columns = output.at("/facets/columnLineage");
      assertThat(columns.get("fields"))
          .isEqualTo(
              JSON.readTree(
                  """
                  {"dt": {"inputFields": []},
                   "phone": {"inputFields": [{"namespace": "mysql://db.example:3306", "name": "shop.users", "field": "tel",
                     "transformations": [{"type": "DIRECT", "subtype": "TRANSFORMATION", "masking": true}]}]}}"""));
      assertThat(columns.at("/dataset/0/transformations/0").toString())
          .contains("INDIRECT", "JOIN");
      assertThat(events.get(2).at("/run/facets/errorMessage/message").asText())
          .startsWith("Cannot run");
    }
  }

  @Test
  void credentialsAreSentButNotKeptAndARedirectIsNoDelivery() throws IOException {
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          Headers head = exchange.getRequestHeaders();
          requests.add(
              exchange.getRequestURI()
                  + " "
                  + head.get("Authorization")
                  + head.get("X-Team")
                  + head.get("Content-Encoding"));
          exchange.getResponseHeaders().add("Location", "/login");
          exchange.sendResponseHeaders(302, -1);
          exchange.close();
        });
    server.start();
    try (Site site =
        new Site(
            directory,
            """
            {openlineage: {transport: {type: http, url: 'http://127.0.0.1:%d/', compression: gzip,
              auth: {type: api_key, apiKey: marker-key}, headers: {X-Team: dwh}, urlParams: {a: b}}}}"""
                .formatted(server.getAddress().getPort()))) {
      site.run(Set.of(), Report.bare(RUN, null));

      assertThat(site.deliver().problem()).contains("HTTP 302");
      assertThat(requests).containsOnly("/api/v1/lineage?a=b [Bearer marker-key][dwh][gzip]");
      assertThat(site.database.query("SELECT * FROM t_etl_v2_lineage_outbox"))
          .singleElement()
          .asString()
          .doesNotContain("marker-key");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aFileThatCannotBeWrittenLosesNothing() throws IOException {
    try (Site site =
        new Site(
            directory,
            "{openlineage: {namespace: etl, dataset_namespaces: {CRM: 'mysql://primary:3306'}, transport: {type: File, location: later/events}}}")) {
      site.run(Set.of("a"), report("a", Status.SUCCEEDED, null, null, FLOW));
      assertThat(site.deliver().problem()).contains("NoSuchFileException");

      Path events = Files.createDirectory(directory.resolve("later")).resolve("events");
      assertThat(site.deliver().waiting()).isZero();
      JsonNode event = read(Files.readAllLines(events)).get(0);
      assertThat(event.at("/job/namespace").asText()).isEqualTo("etl");
      assertThat(event.at("/inputs/0/namespace").asText()).isEqualTo("mysql://primary:3306");

      Map.of(
              "{openlineage: }", "transport.type: write http or file.",
              "{openlinage: {}}", "Did you mean 'openlineage'?",
              "{openlineage: {transport: {type: http}}}", "transport.url: give a URL",
              "{openlineage: {transport: {type: http, url: 'http://h/p', endpoint: e}}}",
                  "has a path too",
              "{openlineage: {transport: {type: http, url: 'http://h', timeout: 1}}}",
                  "not a known setting",
              "{openmetadata: {url: 'om:8585'}}", "openmetadata.url: give a URL",
              "{openmetadata: {url: 'http://h', services: {crm: a.b.c}}}", "SERVICE.DATABASE")
          .forEach(
              (lineage, refusal) ->
                  assertThatThrownBy(() -> site.configure(lineage)).hasMessageContaining(refusal));
    }
  }

  private static List<JsonNode> read(List<String> texts) throws IOException {
    List<JsonNode> events = new ArrayList<>();
    for (String text : texts) {
      events.add(JSON.readTree(text));
    }
    return events;
  }
}
