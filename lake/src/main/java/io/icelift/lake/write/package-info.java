/** The work of a task: writing data and delete files, and reading a target's rows. */
@NullMarked
package io.icelift.lake.write;

import org.jspecify.annotations.NullMarked;
