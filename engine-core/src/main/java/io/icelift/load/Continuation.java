package io.icelift.load;

import io.icelift.config.TaskOptions;
import io.icelift.config.WriteMode;
import io.icelift.engine.LoadState;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a load can go on from the rows that earlier loads left.
 *
 * @param definition the definition to store
 * @param rereadReason why the watermark does not cover what this load wants
 */
record Continuation(LoadState.Definition definition, Optional<String> rereadReason) {

  /**
   * Compares the stored definition with today's.
   *
   * @param old null if no rows stay that were loaded under a known definition
   * @throws IceliftException where no reread can make the old rows right
   */
  static Continuation of(
      LoadState.@Nullable Definition old,
      LoadState.Definition now,
      WriteMode mode,
      TaskOptions.OnChange onChange) {
    if (old == null) {
      return new Continuation(now, Optional.empty());
    }
    if (mode == WriteMode.UPSERT && !old.key().isEmpty() && !old.key().equals(now.key())) {
      throw new IceliftException(
          Fault.CONFIG,
          "The key changed from "
              + old.key()
              + " to "
              + now.key()
              + ", so the loaded rows cannot be matched. Run once with --full-refresh, or restore the key.");
    }
    Optional<String> change =
        onChange == TaskOptions.OnChange.KEEP
            ? Optional.empty()
            : Definitions.change(old, now, mode);
    if (change.isPresent() && mode == WriteMode.APPEND) {
      throw new IceliftException(
          Fault.CONFIG,
          "Since the last load "
              + change.get()
              + ", and an append cannot correct the rows that it has written."
              + " Run once with --full-refresh, or set the option on_change: keep to leave them as they are.");
    }
    if (change.isPresent()) {
      return new Continuation(now, change);
    }
    boolean selectsOthers =
        onChange != TaskOptions.OnChange.KEEP && !old.selection().equals(now.selection());
    return new Continuation(
        Definitions.continuing(old, now),
        selectsOthers ? Optional.of("its variables have other values") : Optional.empty());
  }
}
