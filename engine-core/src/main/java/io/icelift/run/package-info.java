/** Runs a main task: validates and orders its sub-tasks, executes them and records the outcome. */
@NullMarked
package io.icelift.run;

import org.jspecify.annotations.NullMarked;
