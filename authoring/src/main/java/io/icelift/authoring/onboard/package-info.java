/** Datasources, and the rows that load their tables. */
@NullMarked
package io.icelift.authoring.onboard;

import org.jspecify.annotations.NullMarked;
