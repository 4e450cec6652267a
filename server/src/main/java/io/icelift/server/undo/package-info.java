/** Takes runs back, through the config database and the catalogs alone. */
@NullMarked
package io.icelift.server.undo;

import org.jspecify.annotations.NullMarked;
