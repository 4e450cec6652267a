/**
 * What every command stands on: its options and ending, its host, and the parts built from
 * settings.
 */
@NullMarked
package io.icelift.cli.wiring;

import org.jspecify.annotations.NullMarked;
