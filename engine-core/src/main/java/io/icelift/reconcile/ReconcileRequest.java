package io.icelift.reconcile;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code icelift reconcile} was asked to do.
 *
 * @param subCodes empty for all that are switched on
 * @param bizDate null for that of the task's last run
 * @param parameters over those of the task's last run
 * @param extra what to make of rows that only the target has
 * @param shown how many rows to name for each kind of difference
 * @param waits whether a repair waits for a live run instead of failing
 */
public record ReconcileRequest(
    String mainCode,
    List<String> subCodes,
    @Nullable LocalDate bizDate,
    Map<String, String> parameters,
    boolean repairs,
    Extra extra,
    int shown,
    boolean waits) {
  private static final int MOST_SHOWN = 10_000;

  /** What to make of rows that only the target has. */
  public enum Extra {
    /**
     * They are a difference, which a repair deletes only where the source must have deleted them.
     */
    REPORT,
    /** They are no difference. */
    KEEP,
    /** A repair deletes them. */
    DELETE
  }

  public ReconcileRequest {
    if (extra == Extra.DELETE && !repairs) {
      throw new IceliftException(Fault.USAGE, "--delete-extra is for a repair. Add --repair.");
    }
    subCodes = List.copyOf(subCodes);
    parameters = Map.copyOf(parameters);
    if (shown < 0 || shown > MOST_SHOWN) {
      throw new IceliftException(
          Fault.USAGE, "--show " + shown + " is out of range. Give 0 to " + MOST_SHOWN + ".");
    }
  }
}
