package io.icelift.error;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Walks a failure's causes, which may go round in a circle. */
public final class Causes {
  private static final int LONGEST_CHAIN = 20;

  private Causes() {}

  /** A failure and its causes, outermost first. */
  public static List<Throwable> chain(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(LONGEST_CHAIN)
        .toList();
  }

  /** A failure in words, and its innermost cause if that adds something. */
  public static String describe(Throwable failure, Function<Throwable, String> words) {
    String text = words.apply(failure);
    String root = words.apply(root(failure));
    return text.contains(root) ? text : text + ": " + root;
  }

  public static Throwable root(Throwable failure) {
    List<Throwable> chain = chain(failure);
    return chain.get(chain.size() - 1);
  }
}
