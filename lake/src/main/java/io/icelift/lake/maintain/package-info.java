/** Aging, compaction, snapshot expiry and orphan removal on Iceberg's core API. */
@NullMarked
package io.icelift.lake.maintain;

import org.jspecify.annotations.NullMarked;
