/**
 * What only an admin may write: whatever runs code, or reaches the server's files or environment.
 */
@NullMarked
package io.icelift.server.privilege;

import org.jspecify.annotations.NullMarked;
