package io.icelift.state;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.icelift.maintain.TimeBound;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.shaded.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.JsonNode;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A table's cutoff as it is stored.
 *
 * @param snapshotId the table's snapshot when it was set, if it had one
 */
public record CutoffFormat(
    String column,
    int fieldId,
    String type,
    String value,
    @Nullable String format,
    boolean inclusive,
    @Nullable String setBy,
    @Nullable Long snapshotId,
    long sequenceNumber) {
  public static final String PROPERTY = "icelift.cutoff";

  public static String write(TimeBound cutoff, @Nullable Snapshot snapshot) {
    ObjectNode node =
        StateFormat.JSON
            .createObjectNode()
            .put("column", cutoff.column().name())
            .put("value", cutoff.value())
            .put("inclusive", cutoff.inclusive())
            .put("format", cutoff.format())
            .put("set_by", cutoff.setBy())
            .put("field_id", cutoff.column().fieldId())
            .put("type", cutoff.column().type().toString());
    if (snapshot != null) {
      node.put("snapshot_id", snapshot.snapshotId())
          .put("sequence_number", snapshot.sequenceNumber());
    }
    return node.toString();
  }

  public static CutoffFormat read(String json, String table) {
    try {
      JsonNode node = StateFormat.JSON.readTree(json);
      return new CutoffFormat(
          node.required("column").asText(),
          node.required("field_id").asInt(),
          node.required("type").asText(),
          node.required("value").asText(),
          node.path("format").textValue(),
          node.path("inclusive").asBoolean(),
          node.path("set_by").textValue(),
          node.has("snapshot_id") ? node.get("snapshot_id").asLong() : null,
          node.path("sequence_number").asLong());
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw damaged(table, e);
    }
  }

  public static IceliftException damaged(String table, Exception cause) {
    return new IceliftException(
        Fault.EXTERNAL,
        "The property %s of %s is damaged. Unset it; the next aging sets it again."
            .formatted(PROPERTY, table),
        cause);
  }

  /** Empty if the column has a type that the cutoff does not fit. */
  public Optional<TimeBound> on(NestedField field) {
    boolean fits =
        format == null ? field.type().toString().equals(type) : TimeBound.needsFormat(field.type());
    return fits
        ? Optional.of(new TimeBound(field, value, format, inclusive, setBy))
        : Optional.empty();
  }

  /** On the column of its name. */
  Optional<TimeBound> over(Schema schema) {
    return Columns.find(schema, column).flatMap(this::on);
  }
}
