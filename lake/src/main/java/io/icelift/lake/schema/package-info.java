/** Creating a target's schema and partitioning, and evolving them to take a load's rows. */
@NullMarked
package io.icelift.lake.schema;

import org.jspecify.annotations.NullMarked;
