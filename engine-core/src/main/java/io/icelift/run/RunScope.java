package io.icelift.run;

import io.icelift.config.Datasources;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.load.Preflight;
import io.icelift.store.Lease;
import io.icelift.store.SchemaStore;

/** What the sub-tasks of one run share. */
record RunScope(
    Engine engine,
    Datasources datasources,
    Preflight preflight,
    ClassLoader plugins,
    Lease lease,
    Cancellation cancellation,
    Events events,
    SchemaStore applies) {}
