/** The sample database and config rows of {@code icelift demo}. */
@NullMarked
package io.icelift.cli.demo;

import org.jspecify.annotations.NullMarked;
