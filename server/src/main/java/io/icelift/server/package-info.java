/** The services behind both the commands and the HTTP API, and those that stay up. */
@NullMarked
package io.icelift.server;

import org.jspecify.annotations.NullMarked;
