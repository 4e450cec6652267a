package io.icelift.load;

import io.icelift.check.CheckSuite;
import io.icelift.config.TaskOptions;
import io.icelift.engine.LoadPlan;

/** A load that is ready to be staged. */
public record PlannedLoad(LoadPlan plan, TaskOptions options, CheckSuite checks) {}
