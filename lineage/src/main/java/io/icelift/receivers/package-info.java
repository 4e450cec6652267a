/** OpenLineage and OpenMetadata as receivers of lineage. */
@NullMarked
package io.icelift.receivers;

import org.jspecify.annotations.NullMarked;
