package io.icelift.run;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.Datasources;
import io.icelift.engine.Engine;

/** One sub-task's parsed row, with what {@link Engine#open} needs beside it. */
public record ConfiguredSubTask(EtlSubTaskConfig config, Datasources datasources) {}
