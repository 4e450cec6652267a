/** Finds and reads {@code icelift.yaml}, and supplies the embedded default. */
@NullMarked
package io.icelift.settings;

import org.jspecify.annotations.NullMarked;
