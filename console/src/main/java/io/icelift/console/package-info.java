/** The web console: pages and a JSON API over the services that the commands use. */
@NullMarked
package io.icelift.console;

import org.jspecify.annotations.NullMarked;
