/** Which tables and columns are made from which: the model, its record and its graph. */
@NullMarked
package io.icelift.lineage;

import org.jspecify.annotations.NullMarked;
