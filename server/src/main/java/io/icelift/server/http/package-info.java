/**
 * The HTTP server: authentication, error replies and metrics, apart from the routes that use them.
 */
@NullMarked
package io.icelift.server.http;

import org.jspecify.annotations.NullMarked;
