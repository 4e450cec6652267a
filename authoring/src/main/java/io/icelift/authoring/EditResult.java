package io.icelift.authoring;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What an edit changes, what is wrong with it, and whether it was saved.
 *
 * @param errors any of them keeps the whole edit from being saved
 * @param warnings problems that do not, such as those that the stored rows have already
 * @param versions the new version of each main task that changed; empty unless it was saved
 */
public record EditResult(
    boolean saved,
    List<RowDiff> changes,
    List<Finding> errors,
    List<Finding> warnings,
    Map<String, Long> versions) {
  public EditResult {
    changes = List.copyOf(changes);
    errors = List.copyOf(errors);
    warnings = List.copyOf(warnings);
    versions = Collections.unmodifiableMap(new TreeMap<>(versions));
  }

  public EditResult withWarnings(List<Finding> more) {
    return new EditResult(
        saved, changes, errors, Stream.concat(more.stream(), warnings.stream()).toList(), versions);
  }
}
