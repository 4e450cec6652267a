package io.icelift.server.schema;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.icelift.lake.schema.Change;
import io.icelift.store.SchemaApplyRow.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a validate, apply or purge. Pipelines search its JSON for the status, so nothing
 * within it has a key of that name.
 *
 * @param applyId names the batch in the record of applies; null if nothing was recorded
 */
@JsonPropertyOrder({"status", "message", "changes", "tables"})
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SchemaReply(
    @JsonIgnore Verdict verdict,
    String message,
    List<TableChange> changes,
    List<TableResult> tables,
    @Nullable String applyId) {
  public SchemaReply {
    changes = List.copyOf(changes);
    tables = List.copyOf(tables);
  }

  public enum Verdict {
    OK,
    /** The YAML is wrong in itself. */
    INVALID,
    /** A table does not allow a change. */
    REFUSED,
    /** A catalog, the config database or a backfill failed. */
    FAILED
  }

  /** A {@link Change}, and the sub-tasks that it concerns. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record TableChange(
      String table,
      Change.Kind kind,
      @Nullable String column,
      String description,
      boolean safe,
      String reason,
      List<Impact.Use> subTasks) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record TableResult(String table, Outcome outcome, @Nullable String error) {}

  static SchemaReply of(Verdict verdict, String message) {
    return new SchemaReply(verdict, message, List.of(), List.of(), null);
  }

  @JsonProperty
  public String status() {
    return verdict == Verdict.OK ? "OK" : "ERROR";
  }
}
