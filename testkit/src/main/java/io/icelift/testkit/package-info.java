/** Real servers and scratch databases for tests. */
@NullMarked
package io.icelift.testkit;

import org.jspecify.annotations.NullMarked;
