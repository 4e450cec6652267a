/** Starts runs as child processes. */
@NullMarked
package io.icelift.server.launch;

import org.jspecify.annotations.NullMarked;
