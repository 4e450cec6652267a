/** Rows in Iceberg's physical encoding: converting them exactly, and packing them into bytes. */
@NullMarked
package io.icelift.lake.row;

import org.jspecify.annotations.NullMarked;
