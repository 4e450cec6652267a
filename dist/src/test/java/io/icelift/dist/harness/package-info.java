/** Runs the packaged artifacts as an operator would, and reads the lake without their help. */
@NullMarked
package io.icelift.dist.harness;

import org.jspecify.annotations.NullMarked;
