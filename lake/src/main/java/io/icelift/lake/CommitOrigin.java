package io.icelift.lake;

import io.icelift.config.TaskKey;
import java.time.Instant;

/** Who made a commit to a target, and when. */
public record CommitOrigin(String runId, long configVersion, TaskKey task, Instant at) {}
