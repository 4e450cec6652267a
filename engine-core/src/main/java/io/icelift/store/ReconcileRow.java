package io.icelift.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.icelift.engine.Differences;
import io.icelift.reconcile.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code t_etl_v2_reconcile}: a sub-task's last reconcile. The counts are from before any
 * repair.
 */
public record ReconcileRow(
    String mainCode,
    String subCode,
    @Nullable String targetTable,
    Instant finishedAt,
    Finding.Outcome outcome,
    long sourceRows,
    long missing,
    long extra,
    long differing,
    long pending) {

  public static ReconcileRow of(String mainCode, Finding finding, Instant finishedAt) {
    Differences found = requireNonNullElse(finding.differences(), Differences.none(0, 0));
    return new ReconcileRow(
        mainCode,
        finding.subCode(),
        finding.targetTable(),
        finishedAt,
        finding.outcome(),
        found.sourceRows(),
        found.missing().drift(),
        found.extra().drift(),
        found.differing().drift(),
        found.total().pending());
  }

  String taskKey() {
    return Digests.sha256(
        Json.write(List.of(Codes.fold(mainCode), Codes.fold(subCode))).getBytes(UTF_8));
  }
}
