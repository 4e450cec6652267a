package io.icelift.server.watch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of one scan of a watched directory.
 *
 * @param configVersion the one that a change made
 * @param runId null if nothing ran, or the run did not tell
 * @param errors empty if all went well
 */
public record RootReport(
    Kind kind,
    String directory,
    @Nullable String mainCode,
    Scan scan,
    @Nullable Long configVersion,
    Run run,
    @Nullable String runId,
    List<String> errors) {
  public RootReport {
    errors = List.copyOf(errors);
  }

  /** What the scan found. */
  public enum Scan {
    CHANGED,
    UNCHANGED,
    /** The directory or its sql.yaml is not there. */
    MISSING,
    /** A file is broken, empty or half-written. */
    REFUSED,
    /** The file system, the config database or the check of the rows failed. */
    SKIPPED
  }

  /** How the run ended that a change, a firing or an earlier failure called for. */
  public enum Run {
    NONE,
    SUCCEEDED,
    FAILED
  }
}
