package io.icelift.load;

import io.icelift.check.CheckSuite;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Coverage;
import io.icelift.engine.LoadPlan;
import java.util.function.Supplier;

/**
 * A load that is ready to be staged.
 *
 * @param coverage worked out on demand, as only a comparison needs it
 */
public record PlannedLoad(
    LoadPlan plan, TaskOptions options, CheckSuite checks, Supplier<Coverage> coverage) {}
