/** Iceberg without an engine: catalogs, and tables as sources and targets of loads. */
@NullMarked
package io.icelift.lake;

import org.jspecify.annotations.NullMarked;
