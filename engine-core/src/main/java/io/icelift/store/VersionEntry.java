package io.icelift.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A line of a main task's config history.
 *
 * @param createdAt when it was saved, or, without an author, when Icelift first met it
 * @param author null for an edit made directly in the tables
 * @param summary the rows and columns that differ from the version before
 * @param runs how many runs used it, dry runs aside
 */
public record VersionEntry(
    long version,
    Instant createdAt,
    @Nullable String author,
    @Nullable String reason,
    @Nullable String summary,
    long runs,
    @Nullable String firstRunId) {}
