package io.icelift.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the history knows of one sub-task's work on its target.
 *
 * @param startedAt when its run started
 * @param writeMode null unless it is known to have loaded
 */
public record TargetUse(
    String runId,
    RunKind kind,
    Instant startedAt,
    String subCode,
    @Nullable String targetTable,
    Status status,
    @Nullable String writeMode,
    @Nullable Long snapshotId) {}
