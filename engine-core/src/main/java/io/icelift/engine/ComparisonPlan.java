package io.icelift.engine;

import org.jspecify.annotations.Nullable;

/**
 * A comparison of a target with its source.
 *
 * @param next the load that a run would make now
 * @param judgesExtra whether a target row is wrong for the mere reason that the source lacks it
 * @param deletesExtra whether a repair deletes it for that reason
 * @param shown how many rows to name for each kind of difference
 * @param repairedState what to store with a repair; null to write nothing
 */
public record ComparisonPlan(
    LoadPlan next,
    Coverage coverage,
    boolean judgesExtra,
    boolean deletesExtra,
    int shown,
    @Nullable LoadState repairedState) {}
