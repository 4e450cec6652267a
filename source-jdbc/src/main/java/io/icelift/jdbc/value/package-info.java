/** Turns the cells of a result set into Iceberg's physical encoding, exactly or not at all. */
@NullMarked
package io.icelift.jdbc.value;

import org.jspecify.annotations.NullMarked;
