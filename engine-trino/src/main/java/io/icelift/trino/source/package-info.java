/** Source tables as Trino reads them, with the values and types that Spark's reader gives. */
@NullMarked
package io.icelift.trino.source;

import org.jspecify.annotations.NullMarked;
