package io.icelift.server.undo;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code icelift undo} was asked to do.
 *
 * @param subject a run's id; with a config version, a main task
 * @param sinceConfigVersion to undo every run of this version and of later ones
 * @param andLater whether the task's runs after the named one go too
 * @param subCodes empty for all
 * @param downstream whether loads that have read the wrong rows go too, in whichever main task
 * @param waits whether to wait for live runs instead of failing
 * @param startedBy the name that goes into the history
 */
public record UndoRequest(
    String subject,
    @Nullable Long sinceConfigVersion,
    boolean andLater,
    List<String> subCodes,
    boolean downstream,
    boolean dryRun,
    boolean waits,
    String startedBy) {
  public UndoRequest {
    subCodes = List.copyOf(subCodes);
    if (sinceConfigVersion != null && sinceConfigVersion < 1) {
      throw new IceliftException(
          Fault.USAGE,
          "--since-config-version " + sinceConfigVersion + " is no version. They count from 1.");
    }
    if (sinceConfigVersion != null && andLater) {
      throw new IceliftException(
          Fault.USAGE,
          "--since-config-version takes all later runs already. Leave --and-later out.");
    }
  }
}
