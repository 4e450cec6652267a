package io.icelift.receivers;

import static io.icelift.receivers.Site.report;
import static io.icelift.receivers.Site.table;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Derivation;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Origin;
import io.icelift.lineage.Provenance;
import io.icelift.lineage.Report;
import io.icelift.store.Status;
import io.icelift.testkit.OpenMetadataStandIn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenMetadataTest {
  private static final String SETTINGS =
      "{openmetadata: {url: '%s/api/', token: %s, services: {CRM: mysql_prod, iceberg: trino.lake}}}";
  private static final String USERS = "mysql_prod.default.shop.users";
  private static final String STAFF = "erp.books.public.\"staff v1.0\"";
  private static final String PEOPLE = "trino.lake.ods.people";

  @Test
  void edgesFollowTheStoredLineage(@TempDir Path directory) throws IOException {
    try (OpenMetadataStandIn server = new OpenMetadataStandIn();
        Site site = new Site(directory, SETTINGS.formatted(server.url(), "expired-token"))) {
      server.ingest(USERS, "ID", "name");
      server.ingest(STAFF, "id");
      Dataset users = table("crm.shop.users");
      Report[] loads = {load("a", users, "id"), load("b", users, "name"), load("c", users, "new")};
      site.run(Set.of("a", "b", "c"), loads);
      assertThat(site.deliver().problem()).isEqualTo("HTTP 401 Not authorized: Bearer ***");
      assertThat(site.database.query("SELECT * FROM t_etl_v2_lineage_outbox"))
          .isNotEmpty()
          .asString()
          .doesNotContain("expired-token", Site.PASSWORD);

      site.configure(SETTINGS.formatted(server.url(), OpenMetadataStandIn.TOKEN));
      assertThat(site.deliver().problem()).startsWith("OpenMetadata has no table " + PEOPLE);
      server.ingest(PEOPLE, "id", "name");
      assertThat(site.deliver().waiting()).isZero();

      JsonNode edge = server.edges().get(USERS + " -> " + PEOPLE);
      assertThat(edge.get("columnsLineage"))
          .extracting(it -> it.at("/fromColumns/0").asText() + " " + it.get("toColumn").asText())
          .containsExactly(USERS + ".ID " + PEOPLE + ".id", USERS + ".name " + PEOPLE + ".name");
      assertThat(edge.get("sqlQuery").asText()).contains("SELECT id", "SELECT name");

      site.run(Set.of("a"), load("a", new Dataset(List.of("erp", "public", "staff v1.0")), "id"));
      site.deliver();
      assertThat(server.edges()).containsOnlyKeys(STAFF + " -> " + PEOPLE);

      site.database.execute(
          "UPDATE t_etl_v2_lineage SET main_key = 'deleted', main_code = 'deleted'");
      site.run(Set.of(), Report.bare(Site.RUN, null));
      assertThat(site.deliver().waiting()).isZero();
      assertThat(server.edges()).isEmpty();
    }
  }

  private static Report load(String subCode, Dataset source, String column) {
    Provenance from =
        new Provenance(
            Set.of(source),
            Map.of(column, Set.of(new Origin(source, column, Derivation.IDENTITY))),
            Set.of());
    return report(
        subCode,
        Status.SUCCEEDED,
        null,
        "SELECT " + column,
        new Flow(table("iceberg.ods.people"), from));
  }
}
