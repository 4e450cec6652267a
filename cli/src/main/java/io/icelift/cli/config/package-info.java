/** The commands that read and write config rows. */
@NullMarked
package io.icelift.cli.config;

import org.jspecify.annotations.NullMarked;
