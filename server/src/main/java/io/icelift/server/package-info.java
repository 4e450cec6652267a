/** What stays up: the watcher and the HTTP service. */
@NullMarked
package io.icelift.server;

import org.jspecify.annotations.NullMarked;
