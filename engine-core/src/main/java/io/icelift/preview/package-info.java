/** What a run would do, found out without writing anything. */
@NullMarked
package io.icelift.preview;

import org.jspecify.annotations.NullMarked;
