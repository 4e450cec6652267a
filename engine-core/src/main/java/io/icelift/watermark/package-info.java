/** Windows and watermarks: which rows an incremental load reads, and where the next one starts. */
@NullMarked
package io.icelift.watermark;

import org.jspecify.annotations.NullMarked;
