/** What the checks of a load mean, and which row counts are unusual. */
@NullMarked
package io.icelift.check;

import org.jspecify.annotations.NullMarked;
