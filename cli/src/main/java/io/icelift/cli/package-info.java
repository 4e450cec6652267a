/** The commands, and the wiring of settings, config store and engine behind them. */
@NullMarked
package io.icelift.cli;

import org.jspecify.annotations.NullMarked;
