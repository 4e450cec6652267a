package io.icelift.error;

import static java.util.stream.Collectors.joining;

import java.util.Collection;

/** Keeps messages short, whatever they quote. */
public final class Excerpts {
  private Excerpts() {}

  /** So many characters, and dots if there are more. */
  public static String cut(String text, int longest) {
    return text.length() > longest ? text.substring(0, longest) + "..." : text;
  }

  /** The first few, to end a sentence with. */
  public static String listed(Collection<?> items, int most) {
    return first(items, most, ", ") + (items.size() > most ? ", ..." : ".");
  }

  /** The first few, and how many more there are. */
  public static String clauses(Collection<?> items, int most) {
    return first(items, most, "; ")
        + (items.size() > most ? "; and " + (items.size() - most) + " more" : "");
  }

  private static String first(Collection<?> items, int most, String separator) {
    return items.stream().limit(most).map(Object::toString).collect(joining(separator));
  }
}
