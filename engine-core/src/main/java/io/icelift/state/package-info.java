/** What loads leave behind for the next one, in a form that both engines read. */
@NullMarked
package io.icelift.state;

import org.jspecify.annotations.NullMarked;
