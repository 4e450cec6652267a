/** Creates and migrates the config database's tables. The only code that touches Flyway. */
@NullMarked
package io.icelift.migration;

import org.jspecify.annotations.NullMarked;
