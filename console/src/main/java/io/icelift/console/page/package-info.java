/** The pages, each with its routes. */
@NullMarked
package io.icelift.console.page;

import org.jspecify.annotations.NullMarked;
