package io.icelift.sql;

import io.icelift.config.Names;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What SQL does with the clear values of masked columns. An engine that fails on a value quotes it
 * in its own logs, where Icelift cannot mask it. Columns go by name alone, whatever their table.
 */
public final class ClearValues {
  private static final Set<String> KEYWORDS =
      words(
          "select from join as in exists where and or not on using by when then else having over"
              + " union all except intersect distinct like case end is null between filter");
  private static final Set<String> NEVER_FAILING =
      words(
          "try_cast lower upper trim ltrim rtrim concat concat_ws coalesce nullif if substr substring"
              + " replace reverse min max lag lead first_value last_value nvl ifnull left right lpad"
              + " rpad split_part substring_index starts_with regexp_replace regexp_extract"
              + " regexp_like md5 sha2 sha256 to_utf8 to_hex year month day any_value arbitrary"
              + " first last min_by max_by");
  private static final Set<String> COUNTING = words("count length char_length");
  private static final Set<String> TEXT_TYPES = words("string varchar text char");
  private static final Set<String> OPERATORS = words("+ - * / % : [ ^ & div");
  private static final Set<String> AFTER_A_SELECT = words(") union except intersect");

  /** A range of tokens, with both ends. */
  private record Span(int first, int last) {}

  private final List<Token> tokens;
  private final int[] opening;
  private final int[] closing;
  private final Set<String> clear = new HashSet<>();

  /** Takes the masked columns of the result, and follows them through aliases. */
  public ClearValues(String sql, SqlSyntax syntax, Set<String> masked) {
    tokens =
        SqlLexer.tokens(sql, syntax).stream().filter(it -> it.kind() != Token.Kind.GAP).toList();
    opening = new int[tokens.size()];
    closing = new int[tokens.size()];
    pairParentheses();
    masked.forEach(name -> clear.add(name.toLowerCase(Locale.ROOT)));
    followAliases();
  }

  /** The masked columns, those that they are made of, and what is made of those. */
  public Set<String> names() {
    return Set.copyOf(clear);
  }

  /** Refuses SQL that may fail on a clear value, which these places would then show. */
  public void refuseRisks(String places) {
    atRisk()
        .ifPresent(
            column -> {
              throw refusal(column, places);
            });
  }

  /** For a risk that an engine has found by itself. */
  public static IceliftException refusal(String column, String places) {
    return new Problem(
            "custom_sql",
            column,
            "holds the clear values of a masked column, and goes into a cast, a calculation or a function. If that failed, %s would show the value. Use TRY_CAST, work it out in a view of the source, or load the masked rows first and query them in a second sub-task."
                .formatted(places))
        .failure();
  }

  /** A column that goes into a cast, a calculation or a function that may fail on its value. */
  Optional<String> atRisk() {
    return mentions().filter(this::mayFail).mapToObj(this::word).findFirst();
  }

  /** How the SQL gets at masked columns of one of these tables: by a name, or by a star. */
  public Optional<String> readFrom(Set<String> tables) {
    int[] named = all().filter(i -> isColumnOrTable(i) && tables.contains(word(i))).toArray();
    return named.length == 0
        ? Optional.empty()
        : IntStream.concat(
                mentions(),
                all()
                    .filter(
                        i ->
                            word(i).equals("*")
                                && words("select distinct , .").contains(word(i - 1)))
                    .filter(
                        i ->
                            IntStream.of(named)
                                .anyMatch(it -> it > i && opening[it] == opening[i])))
            .mapToObj(this::word)
            .findFirst();
  }

  private boolean mayFail(int mention) {
    int first = mention;
    while (word(first - 1).equals(".")) {
      first -= 2;
    }
    int last = mention;
    while (!word(last + 1).equals("is")) {
      if (OPERATORS.contains(word(first - 1)) || OPERATORS.contains(word(last + 1))) {
        return true;
      }
      int open = opening[last];
      String function = word(open - 1);
      if (open < 0 || COUNTING.contains(function)) {
        return false;
      }
      boolean isCall = isName(open - 1) && !KEYWORDS.contains(function);
      first = isCall ? open - 1 : open;
      last = closing[open];
      if (isCall
          && !NEVER_FAILING.contains(function)
          && !(function.equals("cast") && TEXT_TYPES.contains(word(last - 1)))) {
        return true;
      }
    }
    return false;
  }

  private void followAliases() {
    Map<String, Set<String>> madeOf = new HashMap<>();
    Map<String, Set<String>> goesInto = new HashMap<>();
    for (Span item : selected()) {
      String alias = word(item.last());
      if (isName(item.last()) && !COUNTING.contains(word(item.first()))) {
        IntStream.range(item.first(), item.last())
            .filter(i -> isColumnOrTable(i) && !word(i - 1).equals("as"))
            .forEach(
                i -> {
                  madeOf.computeIfAbsent(alias, it -> new HashSet<>()).add(word(i));
                  goesInto.computeIfAbsent(word(i), it -> new HashSet<>()).add(alias);
                });
      }
    }
    for (Map<String, Set<String>> links : List.of(madeOf, goesInto)) {
      Deque<String> pending = new ArrayDeque<>(clear);
      while (!pending.isEmpty()) {
        for (String linked : links.getOrDefault(pending.remove(), Set.of())) {
          if (clear.add(linked)) {
            pending.add(linked);
          }
        }
      }
    }
  }

  /** The items of all select lists. */
  private List<Span> selected() {
    List<Span> items = new ArrayList<>();
    for (int select : all().filter(i -> tokens.get(i).is("select")).toArray()) {
      int first = select + 1;
      for (int i = first; ; i = word(i).equals("(") ? closing[i] + 1 : i + 1) {
        boolean ends =
            i >= tokens.size() || tokens.get(i).is("from") || AFTER_A_SELECT.contains(word(i));
        if (ends || word(i).equals(",")) {
          items.add(new Span(first, i - 1));
          first = i + 1;
        }
        if (ends) {
          break;
        }
      }
    }
    return items;
  }

  private void pairParentheses() {
    int open = -1;
    for (int i = 0; i < tokens.size(); i++) {
      if (open >= 0 && tokens.get(i).is(")")) {
        closing[open] = i;
        open = opening[open];
      }
      opening[i] = open;
      if (tokens.get(i).is("(")) {
        closing[i] = tokens.size() - 1;
        open = i;
      }
    }
  }

  private IntStream mentions() {
    return all().filter(i -> isColumnOrTable(i) && clear.contains(word(i)));
  }

  private IntStream all() {
    return IntStream.range(0, tokens.size());
  }

  private boolean isColumnOrTable(int i) {
    return isName(i)
        && !(tokens.get(i).kind() == Token.Kind.WORD
            && (KEYWORDS.contains(word(i)) || word(i).matches("\\d+")))
        && !word(i + 1).equals("(")
        && !word(i + 1).equals(".");
  }

  private boolean isName(int i) {
    return i >= 0
        && i < tokens.size()
        && (tokens.get(i).kind() == Token.Kind.WORD || tokens.get(i).kind() == Token.Kind.VERBATIM);
  }

  /** In lower case and unquoted. Empty for a string, and beyond the ends. */
  private String word(int i) {
    return i < 0 || i >= tokens.size() || tokens.get(i).kind() == Token.Kind.STRING
        ? ""
        : Names.unquote(tokens.get(i).text()).toLowerCase(Locale.ROOT);
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }
}
