/** The statements of a load: staging its rows, matching them, and publishing them. */
@NullMarked
package io.icelift.trino.load;

import org.jspecify.annotations.NullMarked;
