/** The Trino engine. It sends SQL over JDBC, and no row passes through Icelift. */
@NullMarked
package io.icelift.trino;

import org.jspecify.annotations.NullMarked;
