/** Reads rows that are in no snapshot yet, to answer questions about them. */
@NullMarked
package io.icelift.lake.inspect;

import org.jspecify.annotations.NullMarked;
