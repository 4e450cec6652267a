package io.icelift.engine;

import org.jspecify.annotations.Nullable;

/**
 * What a load would meet if it ran now, counted without writing anything.
 *
 * @param splits in how many parts the source would be read; null if the engine decides as it goes
 * @param inWindow the source's rows in the window; null for a query that does not read the source
 * @param kept the rows that the condition keeps, or the query gives
 * @param aged those of them that are not loaded, as they lie before the target's cutoff
 * @param estimated whether those counts come from the source's statistics
 * @param targetRows how many the target has now
 * @param deleted those of them that the load clears or, if it matches by key, that go without a
 *     successor
 */
public record Forecast(
    @Nullable Integer splits,
    @Nullable Long inWindow,
    long kept,
    long aged,
    boolean estimated,
    long targetRows,
    long deleted) {}
