package io.icelift.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQL into tokens, so that nothing inside a string, name or comment is taken for syntax. */
public final class SqlLexer {
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[A-Za-z_]\\w*)?\\$");

  private final String sql;
  private final SqlSyntax syntax;
  private int position;

  SqlLexer(String sql, SqlSyntax syntax) {
    this.sql = sql;
    this.syntax = syntax;
  }

  /**
   * All tokens of the text.
   *
   * @throws IllegalArgumentException if a string, name, comment or variable is not closed
   */
  public static List<Token> tokens(String sql, SqlSyntax syntax) {
    SqlLexer lexer = new SqlLexer(sql, syntax);
    List<Token> tokens = new ArrayList<>();
    while (lexer.hasNext()) {
      tokens.add(lexer.next());
    }
    return tokens;
  }

  boolean hasNext() {
    return position < sql.length();
  }

  Token next() {
    int start = position;
    char c = sql.charAt(position);
    if (isSpace(c)) {
      while (hasNext() && isSpace(sql.charAt(position))) {
        position++;
      }
      return token(Token.Kind.GAP, start);
    }
    if (atLineComment()) {
      while (hasNext() && sql.charAt(position) != '\n' && sql.charAt(position) != '\r') {
        position++;
      }
      return token(Token.Kind.GAP, start);
    }
    if (at("/*")) {
      boolean meaningful = at("/*+") || (syntax == SqlSyntax.MYSQL && at("/*!"));
      skipBlockComment();
      return token(meaningful ? Token.Kind.VERBATIM : Token.Kind.GAP, start);
    }
    if (syntax == SqlSyntax.SPARK && (at("r'") || at("r\""))) {
      position++;
      return quoted(Token.Kind.VERBATIM, start, false);
    }
    if (syntax == SqlSyntax.STANDARD && at("e'")) {
      position++;
      return quoted(Token.Kind.STRING, start, true);
    }
    if (c == '`' || (c == '"' && syntax.isStandard())) {
      return quoted(Token.Kind.VERBATIM, start, false);
    }
    if (c == '\'' || c == '"') {
      return quoted(Token.Kind.STRING, start, !syntax.isStandard());
    }
    if (c == '$' && syntax == SqlSyntax.STANDARD) {
      Matcher tag = DOLLAR_QUOTE.matcher(sql).region(position, sql.length());
      if (tag.lookingAt()) {
        position = tag.end();
        skipPast(tag.group(), "string", start);
        return token(Token.Kind.VERBATIM, start);
      }
    }
    while (hasNext() && isWordPart(sql.charAt(position))) {
      if (at("${")) {
        skipPast("}", "variable", position);
      } else {
        position++;
      }
    }
    if (position > start) {
      return token(Token.Kind.WORD, start);
    }
    position++;
    return token(Token.Kind.SYMBOL, start);
  }

  private boolean atLineComment() {
    if (syntax != SqlSyntax.MYSQL) {
      return at("--");
    }
    // To MySQL, 1--1 is arithmetic. At the start of a line nobody means that.
    boolean startsLine = position == 0 || sql.charAt(position - 1) == '\n';
    return at("#")
        || (at("--")
            && (startsLine || position + 2 == sql.length() || isSpace(sql.charAt(position + 2))));
  }

  private void skipBlockComment() {
    int start = position;
    int depth = 0;
    do {
      if (!hasNext()) {
        throw unclosed("comment", start);
      } else if (at("/*")
          && (depth == 0 || (syntax != SqlSyntax.MYSQL && syntax != SqlSyntax.TRINO))) {
        depth++;
        position += 2;
      } else if (at("*/")) {
        depth--;
        position += 2;
      } else {
        position++;
      }
    } while (depth > 0);
  }

  private Token quoted(Token.Kind kind, int start, boolean backslashEscapes) {
    char quote = sql.charAt(position++);
    while (hasNext()) {
      char c = sql.charAt(position++);
      if ((c == '\\' && backslashEscapes)
          || (c == quote && hasNext() && sql.charAt(position) == quote)) {
        position++;
      } else if (c == quote) {
        return new Token(kind, sql.substring(start, position), backslashEscapes);
      }
    }
    throw unclosed("quote " + quote, start);
  }

  private void skipPast(String end, String what, int start) {
    int found = sql.indexOf(end, position);
    if (found < 0) {
      throw unclosed(what, start);
    }
    position = found + end.length();
  }

  private boolean at(String text) {
    return sql.regionMatches(true, position, text, 0, text.length());
  }

  private Token token(Token.Kind kind, int start) {
    return new Token(kind, sql.substring(start, position), false);
  }

  private IllegalArgumentException unclosed(String what, int start) {
    long line = sql.substring(0, start + 1).lines().count();
    return new IllegalArgumentException(
        "the " + what + " that opens on line " + line + " is never closed. Close it.");
  }

  // Pasted text brings no-break and full-width spaces, and byte-order marks.
  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B';
  }

  private static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '$';
  }
}
