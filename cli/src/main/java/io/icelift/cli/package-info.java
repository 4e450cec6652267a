/** The entry points, and the commands that run tasks and look after their tables. */
@NullMarked
package io.icelift.cli;

import org.jspecify.annotations.NullMarked;
