package io.icelift.lake;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.maintain.Cutoff;
import java.time.DateTimeException;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.shaded.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.JsonNode;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Keeps a table's {@link Cutoff} in a property. Rolling back to before it was set ends it. */
public final class StoredCutoff {
  public static final String PROPERTY = "icelift.cutoff";

  private StoredCutoff() {}

  /** Null also if its column is gone, or has a type that it does not fit. */
  public static @Nullable Cutoff of(Table table) {
    String json = table.properties().get(PROPERTY);
    if (json == null) {
      return null;
    }
    try {
      JsonNode node = StateFormat.JSON.readTree(json);
      NestedField column = table.schema().asStruct().field(node.required("field_id").asInt());
      String format = node.path("format").textValue();
      boolean holds =
          column != null
              && (format == null
                  ? column.type().toString().equals(node.required("type").asText())
                  : Cutoff.needsFormat(column.type()))
              && (!node.has("snapshot_id")
                  || Ancestry.leadsThrough(
                      table,
                      node.get("snapshot_id").asLong(),
                      node.path("sequence_number").asLong()));
      return holds
          ? new Cutoff(
              column, node.required("value").asText(), format, node.path("inclusive").asBoolean())
          : null;
    } catch (JsonProcessingException | IllegalArgumentException | DateTimeException e) {
      throw new IceliftException(
          Fault.EXTERNAL,
          "The property "
              + PROPERTY
              + " of "
              + table.name()
              + " is damaged. Unset it; the next aging sets it again.",
          e);
    }
  }

  public static void set(Transaction transaction, Cutoff cutoff) {
    if (cutoff.equals(of(transaction.table()))) {
      return;
    }
    ObjectNode node =
        StateFormat.JSON
            .createObjectNode()
            .put("column", cutoff.column().name())
            .put("value", cutoff.value())
            .put("inclusive", cutoff.inclusive())
            .put("format", cutoff.format())
            .put("field_id", cutoff.column().fieldId())
            .put("type", cutoff.column().type().toString());
    Snapshot snapshot = transaction.table().currentSnapshot();
    if (snapshot != null) {
      node.put("snapshot_id", snapshot.snapshotId())
          .put("sequence_number", snapshot.sequenceNumber());
    }
    transaction.updateProperties().set(PROPERTY, node.toString()).commit();
  }

  /** Makes the cutoff the same after a transaction that expires snapshots as it was before. */
  static void keep(Table before, Transaction transaction) {
    Cutoff held = of(before);
    if (held != null) {
      set(transaction, held);
    } else if (before.properties().containsKey(PROPERTY)) {
      transaction.updateProperties().remove(PROPERTY).commit();
    }
  }
}
