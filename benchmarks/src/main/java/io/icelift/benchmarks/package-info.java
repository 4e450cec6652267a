/** Times Icelift against a hand-tuned Spark application, as whole processes on real databases. */
@NullMarked
package io.icelift.benchmarks;

import org.jspecify.annotations.NullMarked;
