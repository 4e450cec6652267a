/** What differs between databases: settings, catalogs, types and open transactions. */
@NullMarked
package io.icelift.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
