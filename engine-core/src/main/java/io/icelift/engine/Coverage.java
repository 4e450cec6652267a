package io.icelift.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a sub-task's target should hold, of which one load may read only a part.
 *
 * @param rows as the load's, whatever the watermark
 * @param key what names a row; empty if only all of it does
 * @param compared the columns that are the same in every reading of a source row, the key among
 *     them
 * @param whyMore why the target may rightly have rows in scope beside these; null if it may not
 */
public record Coverage(
    Rows rows, List<String> key, List<String> compared, @Nullable String whyMore) {
  public Coverage {
    key = List.copyOf(key);
    compared = List.copyOf(compared);
  }
}
