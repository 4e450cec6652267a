/** The Spark engine: Spark schedules the tasks of every load, and runs users' SQL. */
@NullMarked
package io.icelift.spark;

import org.jspecify.annotations.NullMarked;
