package io.icelift.server.undo;

import io.icelift.lake.UndoPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an undo ended.
 *
 * @param runId under which it is in the history, and can be undone; null if it changed nothing
 * @param tables those that are read by others first
 * @param notes what it leaves as it is
 */
public record UndoResult(
    @Nullable String runId,
    String mainCode,
    Verdict verdict,
    List<UndoPlan> tables,
    List<String> notes) {
  public enum Verdict {
    UNDONE,
    DRY_RUN,
    NOTHING_TO_UNDO,
    /** A table cannot be undone, so none was. */
    REFUSED,
    /** Some tables were undone, and then one failed. */
    INCOMPLETE
  }

  public int exitStatus() {
    return verdict == Verdict.REFUSED || verdict == Verdict.INCOMPLETE ? 1 : 0;
  }
}
