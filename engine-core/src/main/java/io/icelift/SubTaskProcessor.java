package io.icelift;

import io.icelift.error.Problem;
import java.util.List;
import java.util.Set;

/**
 * Decides what a sub-task does. One instance serves a whole run, possibly from several threads.
 *
 * <p>A row selects a processor by class name in its {@code processor} column. A processor that is
 * listed in {@code META-INF/services} is also asked to {@link #match} rows that name none.
 */
public interface SubTaskProcessor {
  /** Whether this processor takes a row whose {@code processor} column is blank. */
  boolean match(EtlSubTaskConfig config);

  void execute(IEngineSession session, EtlSubTaskConfig config) throws Exception;

  /** Keys that this processor reads from {@code options}, beyond the built-in ones. */
  default Set<String> optionKeys() {
    return Set.of();
  }

  /** Whether it takes part in a dry run, in which its session only previews maintenance. */
  default boolean supportsDryRun() {
    return false;
  }

  /**
   * Whether all rows that it moves go through {@link IEngineSession#load} with the row's options,
   * which applies the option {@code mask}. If not, a row with a mask is refused.
   */
  default boolean appliesMasks() {
    return false;
  }

  /**
   * Whether it changes nothing except through its session. Only then do {@code plan} and {@code
   * try} call it, with a session that writes nothing.
   */
  default boolean supportsPreview() {
    return false;
  }

  /** What keeps this processor from running the row. Asked before any sub-task starts. */
  default List<Problem> validate(EtlSubTaskConfig config) {
    return List.of();
  }
}
