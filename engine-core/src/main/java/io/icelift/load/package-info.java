/** Planning a load, and the one sequence that every load follows: plan, stage, check, publish. */
@NullMarked
package io.icelift.load;

import org.jspecify.annotations.NullMarked;
