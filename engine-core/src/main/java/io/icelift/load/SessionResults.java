package io.icelift.load;

import io.icelift.LoadResult;
import io.icelift.lineage.Trace;
import io.icelift.maintain.MaintenanceLog;
import java.util.List;

/** What a session has done, in order. */
public record SessionResults(
    List<LoadResult> loads,
    MaintenanceLog maintenance,
    List<String> notes,
    List<String> warnings,
    Trace trace) {
  public static final SessionResults NONE =
      new SessionResults(List.of(), MaintenanceLog.EMPTY, List.of(), List.of(), Trace.NONE);

  public SessionResults {
    loads = List.copyOf(loads);
    notes = List.copyOf(notes);
    warnings = List.copyOf(warnings);
  }
}
