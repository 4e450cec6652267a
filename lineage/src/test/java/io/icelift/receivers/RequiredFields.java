package io.icelift.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The fields and formats that OpenLineage's specification requires of an event. They are listed by
 * hand, since its client's artifacts do not carry the JSON schemas.
 */
final class RequiredFields {
  private static final Map<String, List<String>> OF_FACETS =
      Map.of(
          "RunFacet", List.of(),
          "ParentRunFacet", List.of("/run/runId", "/job/namespace", "/job/name"),
          "ErrorMessageRunFacet", List.of("/message", "/programmingLanguage"),
          "JobTypeJobFacet", List.of("/processingType", "/integration"),
          "SQLJobFacet", List.of("/query"),
          "ColumnLineageDatasetFacet", List.of("/fields"),
          "OutputStatisticsOutputDatasetFacet", List.of());

  private RequiredFields() {}

  static void check(JsonNode event) {
    require(event, List.of("/job/namespace", "/job/name"));
    requireUris(event, "producer", "schemaURL");
    assertThat(OffsetDateTime.parse(event.path("eventTime").asText())).isNotNull();
    String runId = event.at("/run/runId").asText();
    assertThat(UUID.fromString(runId)).hasToString(runId);
    for (String tables : List.of("inputs", "outputs")) {
      event.path(tables).forEach(table -> require(table, List.of("/namespace", "/name")));
    }
    for (String container : List.of("facets", "outputFacets")) {
      event.findValues(container).forEach(facets -> facets.forEach(RequiredFields::checkFacet));
    }
  }

  private static void checkFacet(JsonNode facet) {
    requireUris(facet, "_producer", "_schemaURL");
    String schema = facet.get("_schemaURL").asText();
    require(facet, OF_FACETS.get(schema.substring(schema.lastIndexOf('/') + 1)));
  }

  private static void require(JsonNode node, List<String> fields) {
    assertThat(fields).as(node.toString()).noneMatch(field -> node.at(field).isMissingNode());
  }

  private static void requireUris(JsonNode node, String... fields) {
    assertThat(fields)
        .as(node.toString())
        .allMatch(field -> URI.create(node.path(field).asText()).isAbsolute());
  }
}
