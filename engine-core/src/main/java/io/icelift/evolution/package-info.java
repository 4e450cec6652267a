/** How a target's columns follow those of its source, whichever engine loads it. */
@NullMarked
package io.icelift.evolution;

import org.jspecify.annotations.NullMarked;
