/** Opens, limits, reuses and breaks off connections, and explains their failures. */
@NullMarked
package io.icelift.jdbc.connect;

import org.jspecify.annotations.NullMarked;
