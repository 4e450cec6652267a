package io.icelift.config;

import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** Checks the keys of an {@code options} cell. */
public final class OptionKeys {
  private OptionKeys() {}

  /** A problem for each key that is not known, ignoring case. */
  public static List<Problem> unknown(Collection<String> keys, Set<String> known) {
    return keys.stream()
        .filter(key -> known.stream().noneMatch(key::equalsIgnoreCase))
        .sorted()
        .map(
            key ->
                new Problem(
                    "options", key, "not a known option. " + Suggestions.forName(key, known)))
        .toList();
  }
}
