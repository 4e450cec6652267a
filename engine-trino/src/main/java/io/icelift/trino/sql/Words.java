package io.icelift.trino.sql;

import io.icelift.config.Names;
import io.icelift.load.Columns;
import io.icelift.sql.SqlLexer;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Token;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** A text's tokens without its spaces and comments, by number. There is nothing beyond its ends. */
public final class Words {
  private static final Set<String> COMPARISONS = Set.of("<", ">", "=", "!", "between", "is", "in");
  private static final Set<String> BEFORE_A_CONDITION =
      Set.of("", "(", "and", "or", "not", "where", "on", "when");

  private final String text;
  private final List<Word> words = new ArrayList<>();

  /**
   * @param start in chars
   * @param offset in code points
   * @param depth how many parentheses and brackets are around it
   */
  private record Word(Token token, int start, int offset, int depth) {}

  /** New text for the words from one to another, inclusive. */
  public record Edit(int first, int last, String text) {}

  private Words(String text, SqlSyntax syntax) {
    this.text = text;
    int start = 0;
    int offset = 0;
    int depth = 0;
    for (Token token : SqlLexer.tokens(text, syntax)) {
      depth -= token.is(")") || token.is("]") ? 1 : 0;
      if (token.kind() != Token.Kind.GAP && !token.text().startsWith("/*")) {
        words.add(new Word(token, start, offset, depth));
      }
      depth += token.is("(") || token.is("[") ? 1 : 0;
      start += token.text().length();
      offset += token.text().codePointCount(0, token.text().length());
    }
  }

  public static Words of(String text) {
    return new Words(text, SqlSyntax.TRINO);
  }

  public static Words of(String text, SqlSyntax syntax) {
    return new Words(text, syntax);
  }

  /**
   * An expression in which instants show the business zone's dates and hours. Trino's Iceberg
   * connector gives them in UTC.
   */
  public static String zoned(String expression, Schema columns, ZoneId zone) {
    Words words = of(expression);
    List<Edit> edits = new ArrayList<>();
    for (NestedField column : columns.columns()) {
      if (TrinoTypes.isInstant(column.type())) {
        words
            .usesBeyondComparing(column.name())
            .forEach(last -> edits.add(words.inZone(last, zone)));
      }
    }
    return words.with(edits);
  }

  public int size() {
    return words.size();
  }

  /** Whether it is this keyword or symbol. */
  public boolean is(int index, String word) {
    return has(index) && words.get(index).token().is(word);
  }

  /** Takes keywords in lower case, and symbols. */
  public boolean isOneOf(int index, Set<String> candidates) {
    return candidates.contains(has(index) ? Columns.fold(words.get(index).token().text()) : "");
  }

  /** A keyword counts as a name. */
  public boolean isName(int index) {
    if (!has(index)) {
      return false;
    }
    Token token = words.get(index).token();
    return token.kind() == Token.Kind.VERBATIM
        || (token.kind() == Token.Kind.WORD && !Character.isDigit(token.text().charAt(0)));
  }

  /** Unquoted and in lower case, as Trino takes every name. */
  public String name(int index) {
    return has(index) ? Columns.fold(Names.unquote(words.get(index).token().text())) : "";
  }

  /** The parts of the dotted name that starts here. */
  public List<String> dotted(int first) {
    List<String> parts = new ArrayList<>();
    for (int i = first; isName(i) && (i == first || is(i - 1, ".")); i += 2) {
      parts.add(name(i));
    }
    return parts;
  }

  public int depth(int index) {
    return words.get(index).depth();
  }

  /** Where it starts, in code points. */
  public int offset(int index) {
    return words.get(index).offset();
  }

  /** As written, from one word to another, inclusive. */
  public String text(int first, int last) {
    return text.substring(words.get(first).start(), end(last));
  }

  /** The mentions of a column whose meaning may depend on its zone. Comparisons prune files. */
  public IntStream usesBeyondComparing(String column) {
    return IntStream.range(0, size())
        .filter(i -> isName(i) && name(i).equals(Columns.fold(column)))
        .filter(i -> !is(i + 1, "(") && !is(i + 1, ".") && !is(i - 1, "as"))
        .filter(i -> !(is(i, "at") && is(i + 1, "time")))
        .filter(i -> !has(i + 1) || words.get(i + 1).token().kind() != Token.Kind.STRING)
        .filter(
            i -> !(isOneOf(i + 1, COMPARISONS) && isOneOf(startOfName(i) - 1, BEFORE_A_CONDITION)));
  }

  /** Puts the instant whose name ends here into a zone. */
  public Edit inZone(int last, ZoneId zone) {
    int first = startOfName(last);
    return new Edit(first, last, Sql.inZone(text(first, last), zone));
  }

  /** The opening parentheses around a word, from the inside. */
  public IntStream openingsAround(int index) {
    IntStream.Builder openings = IntStream.builder();
    for (int i = index, depth = depth(index); depth > 0; i--) {
      if (depth(i) < depth) {
        openings.add(i);
        depth--;
      }
    }
    return openings.build();
  }

  public String with(List<Edit> edits) {
    StringBuilder result = new StringBuilder();
    int from = 0;
    for (Edit edit : edits.stream().sorted(Comparator.comparingInt(Edit::first)).toList()) {
      result.append(text, from, words.get(edit.first()).start()).append(edit.text());
      from = end(edit.last());
    }
    return result.append(text, from, text.length()).toString();
  }

  private int startOfName(int last) {
    int first = last;
    while (is(first - 1, ".") && isName(first - 2)) {
      first -= 2;
    }
    return first;
  }

  private int end(int index) {
    return words.get(index).start() + words.get(index).token().text().length();
  }

  private boolean has(int index) {
    return index >= 0 && index < words.size();
  }
}
