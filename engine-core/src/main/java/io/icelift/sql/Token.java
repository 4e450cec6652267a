package io.icelift.sql;

import java.util.Locale;
import java.util.Set;

/**
 * A piece of SQL text.
 *
 * @param backslashEscapes for a string, whether a backslash in it starts an escape
 */
public record Token(Kind kind, String text, boolean backslashEscapes) {
  public enum Kind {
    /** White space, or a comment that means nothing. */
    GAP,
    /** A keyword, name or number, with any variables that touch it. */
    WORD,
    STRING,
    /** A quoted name, a raw string or a hint: text in which nothing can be escaped safely. */
    VERBATIM,
    SYMBOL
  }

  public boolean is(String wordOrSymbol) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(wordOrSymbol);
  }

  public boolean isOneOf(Set<String> upperCaseWords) {
    return kind == Kind.WORD && upperCaseWords.contains(text.toUpperCase(Locale.ROOT));
  }
}
