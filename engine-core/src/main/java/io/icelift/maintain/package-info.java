/** What can be done to keep a lake table in order, whatever the engine. */
@NullMarked
package io.icelift.maintain;

import org.jspecify.annotations.NullMarked;
