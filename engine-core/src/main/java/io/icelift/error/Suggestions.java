package io.icelift.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Helps with a misspelt name. */
public final class Suggestions {
  private static final int MOST_LISTED = 12;

  private Suggestions() {}

  /** A sentence that offers the nearest known name, or lists them when none is near. */
  public static String forName(String typed, Collection<String> known) {
    if (known.isEmpty()) {
      return "There are none.";
    }
    LevenshteinDistance distance = new LevenshteinDistance(Math.min(8, 2 + typed.length() / 4));
    Function<String, Integer> edits =
        name -> distance.apply(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
    return known.stream()
        .sorted()
        .filter(name -> edits.apply(name) >= 0)
        .min(Comparator.comparing(edits))
        .map(name -> "Did you mean '" + name + "'?")
        .orElseGet(
            () -> "Choose from: " + Excerpts.listed(known.stream().sorted().toList(), MOST_LISTED));
  }
}
