/** Elements that pages share. They take text, and escape it. */
@NullMarked
package io.icelift.console.html;

import org.jspecify.annotations.NullMarked;
