/** The config database: task rows, their versions, run history and leases. */
@NullMarked
package io.icelift.store;

import org.jspecify.annotations.NullMarked;
