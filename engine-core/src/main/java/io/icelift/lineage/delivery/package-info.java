/** Takes lineage from the outbox to other systems, whatever they are. */
@NullMarked
package io.icelift.lineage.delivery;

import org.jspecify.annotations.NullMarked;
