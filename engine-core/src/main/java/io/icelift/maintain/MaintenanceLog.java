package io.icelift.maintain;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.stream.Stream;

/** A sub-task's maintenance, in order. In JSON it is a plain array. */
public record MaintenanceLog(@JsonValue List<MaintenanceResult> results) {
  public static final MaintenanceLog EMPTY = new MaintenanceLog(List.of());

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public MaintenanceLog {
    results = List.copyOf(results);
  }

  public long rowsDeleted() {
    return done()
        .filter(it -> it.action() == MaintenanceResult.Action.DELETE_ROWS)
        .mapToLong(MaintenanceResult::rows)
        .sum();
  }

  /** From storage. */
  public long filesDeleted() {
    return done().filter(it -> it.action().freesSpace()).mapToLong(MaintenanceResult::files).sum();
  }

  /** From storage. */
  public long bytesDeleted() {
    return done().filter(it -> it.action().freesSpace()).mapToLong(MaintenanceResult::bytes).sum();
  }

  private Stream<MaintenanceResult> done() {
    return results.stream().filter(result -> !result.dryRun());
  }
}
