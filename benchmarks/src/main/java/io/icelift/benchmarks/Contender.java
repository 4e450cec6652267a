package io.icelift.benchmarks;

import org.jspecify.annotations.Nullable;

/** One way of loading a workload, into a namespace of its own. */
interface Contender {
  String namespace();

  /**
   * Runs one process, and gives its seconds.
   *
   * @param changedAfter null for the first load
   */
  double load(@Nullable String changedAfter);
}
