package io.icelift.lineage.delivery;

import org.jspecify.annotations.Nullable;

/**
 * How one turn at a receiver's messages went.
 *
 * @param dropped messages that were beyond the outbox's bounds
 * @param problem why the last message that failed did
 */
public record Delivery(
    String receiver, long delivered, long waiting, long dropped, @Nullable String problem) {}
