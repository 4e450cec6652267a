/** Schema as code for whole batches: what the command line and the HTTP API share. */
@NullMarked
package io.icelift.server.schema;

import org.jspecify.annotations.NullMarked;
