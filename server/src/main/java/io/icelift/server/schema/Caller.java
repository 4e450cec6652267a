package io.icelift.server.schema;

import org.jspecify.annotations.Nullable;

/**
 * Who asks for a change.
 *
 * @param name a token's, or the operating system's user
 * @param note what they say of it, which nothing has checked
 */
public record Caller(String name, @Nullable String note) {}
