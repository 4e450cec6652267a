/** What users see: tables, JSON, progress and logs, with secrets masked. */
@NullMarked
package io.icelift.cli.output;

import org.jspecify.annotations.NullMarked;
