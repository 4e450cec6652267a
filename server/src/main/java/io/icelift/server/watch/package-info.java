/** Turns the sql.yaml files of two directories into config rows, and has those run. */
@NullMarked
package io.icelift.server.watch;

import org.jspecify.annotations.NullMarked;
