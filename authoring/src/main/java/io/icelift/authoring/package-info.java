/** Editing config rows: validation, saving, history, diffs and rollback. It needs no engine. */
@NullMarked
package io.icelift.authoring;

import org.jspecify.annotations.NullMarked;
