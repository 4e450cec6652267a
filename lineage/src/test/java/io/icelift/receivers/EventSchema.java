package io.icelift.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Checks an event against OpenLineage's specification. No Maven artifact carries its JSON schemas,
 * so they apply only where {@value #VARIABLE} names the {@code spec} directory of an OpenLineage
 * checkout. The fields that they require are checked everywhere.
 */
final class EventSchema {
  private static final String VARIABLE = "OPENLINEAGE_SPEC";
  private static final Map<String, List<String>> REQUIRED =
      Map.of(
          "RunFacet", List.of(),
          "ParentRunFacet", List.of("/run/runId", "/job/namespace", "/job/name"),
          "ErrorMessageRunFacet", List.of("/message", "/programmingLanguage"),
          "JobTypeJobFacet", List.of("/processingType", "/integration"),
          "SQLJobFacet", List.of("/query"),
          "ColumnLineageDatasetFacet", List.of("/fields"),
          "OutputStatisticsOutputDatasetFacet", List.of());

  private EventSchema() {}

  static void check(JsonNode event) {
    require(
        event,
        List.of(
            "/eventTime", "/producer", "/schemaURL", "/run/runId", "/job/namespace", "/job/name"));
    validate(event, event.get("schemaURL").asText());
    for (String container : List.of("facets", "outputFacets")) {
      for (JsonNode facets : event.findValues(container)) {
        for (JsonNode facet : facets) {
          require(facet, List.of("/_producer", "/_schemaURL"));
          String schema = facet.get("_schemaURL").asText();
          require(facet, REQUIRED.get(schema.substring(schema.lastIndexOf('/') + 1)));
          validate(facet, schema);
        }
      }
    }
  }

  private static void require(JsonNode node, List<String> fields) {
    assertThat(fields).as(node.toString()).noneMatch(field -> node.at(field).isMissingNode());
  }

  private static void validate(JsonNode node, String schema) {
    String directory = System.getenv(VARIABLE);
    if (directory == null) {
      return;
    }
    JsonSchemaFactory published =
        JsonSchemaFactory.getInstance(
            SpecVersion.VersionFlag.V202012,
            factory ->
                factory.schemaMappers(
                    mappers ->
                        mappers.mappings(
                            url -> url.startsWith("https://openlineage.io/spec/"),
                            url ->
                                Path.of(directory, url.replaceAll("^.*/spec/|\\d+-\\d+-\\d+/", ""))
                                    .toUri()
                                    .toString())));
    SchemaValidatorsConfig strict =
        SchemaValidatorsConfig.builder().formatAssertionsEnabled(true).build();
    assertThat(published.getSchema(SchemaLocation.of(schema), strict).validate(node)).isEmpty();
  }
}
