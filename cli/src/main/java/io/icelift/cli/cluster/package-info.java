/** The two sides of a run in a cluster: the process that submits it, and its driver. */
@NullMarked
package io.icelift.cli.cluster;

import org.jspecify.annotations.NullMarked;
