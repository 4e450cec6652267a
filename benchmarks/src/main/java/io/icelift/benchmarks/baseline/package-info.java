/** What an expert would write with stock Spark and Iceberg. It uses nothing of Icelift. */
@NullMarked
package io.icelift.benchmarks.baseline;

import org.jspecify.annotations.NullMarked;
