/** What an engine and a source provide to the loader. */
@NullMarked
package io.icelift.engine;

import org.jspecify.annotations.NullMarked;
