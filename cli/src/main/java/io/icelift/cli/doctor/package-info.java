/** The checks of {@code icelift doctor}: each tries one thing as a run would, and keeps nothing. */
@NullMarked
package io.icelift.cli.doctor;

import org.jspecify.annotations.NullMarked;
