/**
 * Matching incoming rows against a target's, in pieces that an engine can spread over its workers.
 */
@NullMarked
package io.icelift.lake.merge;

import org.jspecify.annotations.NullMarked;
