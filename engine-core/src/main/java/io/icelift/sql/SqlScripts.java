package io.icelift.sql;

import static java.util.stream.Collectors.joining;

import io.icelift.config.CustomSql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tells the kinds of {@code custom_sql} apart and cleans them. Bad text is refused with an {@link
 * IllegalArgumentException} that says what to change.
 */
public final class SqlScripts {
  public static final int MOST_CHARACTERS = 1 << 20;
  public static final int MOST_NESTING = 100;

  private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH");
  private static final Set<String> WRITES = Set.of("INSERT", "MERGE", "UPDATE", "DELETE");
  private static final Set<String> STATEMENT_STARTS =
      Set.of(
          "INSERT",
          "MERGE",
          "UPDATE",
          "DELETE",
          "CREATE",
          "REPLACE",
          "ALTER",
          "DROP",
          "TRUNCATE",
          "CALL",
          "SET",
          "RESET",
          "USE",
          "REFRESH",
          "ANALYZE",
          "CACHE",
          "UNCACHE",
          "COMMENT",
          "DECLARE",
          "MSCK",
          "SHOW",
          "DESCRIBE",
          "EXPLAIN",
          "FROM");
  private static final Set<String> OPERATORS =
      Set.of("IS", "IN", "NOT", "LIKE", "ILIKE", "RLIKE", "REGEXP", "BETWEEN", "AND", "OR");
  private static final Set<String> AFTER_SUBQUERY =
      Set.of("UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "LIMIT");
  private static final Set<String> NOT_IN_CONDITION = Set.of("ORDER", "GROUP", "LIMIT", "UNION");

  private static final Pattern YAML_PREAMBLE = Pattern.compile("#.*|---\\s*|\\{?");
  // No SQL starts so: a cast has two colons, and a path into a variant no space.
  private static final Pattern YAML_KEY =
      Pattern.compile("(\\{\\s*)?(\\w+\\s*:(\\s|$)|[\"']\\w+[\"']\\s*:(?!:))");

  private SqlScripts() {}

  /**
   * Classifies the text; empty if it holds only comments.
   *
   * @param sourceSyntax how the text is read if it is a condition
   * @param engineSyntax how the other kinds are read
   */
  public static Optional<CustomSql> classify(
      String text, SqlSyntax sourceSyntax, SqlSyntax engineSyntax) {
    checkSize(text);
    if (startsAsYaml(text)) {
      return Optional.of(new CustomSql.Declaration(text));
    }
    List<Token> opening = opening(text, sourceSyntax);
    if (opening.isEmpty()) {
      return Optional.empty();
    }
    if (!startsStatement(opening) && !startsQuery(opening, text, sourceSyntax)) {
      return Optional.of(new CustomSql.Condition(condition(text, sourceSyntax)));
    }
    List<List<Token>> statements = split(text, engineSyntax);
    if (statements.isEmpty()) {
      throw new IllegalArgumentException(
          "a comment holds another /*, which the source and the engine read differently. Remove that.");
    }
    List<String> texts = statements.stream().map(SqlScripts::join).toList();
    if (!isQuery(statements.get(statements.size() - 1))) {
      return Optional.of(new CustomSql.Statements(texts));
    }
    if (statements.size() > 1) {
      throw new IllegalArgumentException(
          "ends in a query whose rows would go nowhere. Keep the query alone, or make it an INSERT.");
    }
    return Optional.of(new CustomSql.Query(texts.get(0)));
  }

  /** A condition without its leading WHERE or AND, which stays one condition in parentheses. */
  public static String condition(String text, SqlSyntax syntax) {
    checkSize(text);
    List<List<Token>> statements = split(text, syntax);
    if (statements.size() > 1) {
      throw new IllegalArgumentException(
          "starts as a condition but has a ; in the middle. Join conditions with AND, or check the first word's spelling.");
    }
    List<Token> tokens = statements.isEmpty() ? List.of() : statements.get(0);
    if (!tokens.isEmpty() && (tokens.get(0).is("WHERE") || tokens.get(0).is("AND"))) {
      tokens = tokens.subList(1, tokens.size());
    }
    List<Token> outermost = outermost(tokens);
    if (outermost.isEmpty()) {
      throw new IllegalArgumentException("the condition is missing. Write one like status <> 'X'.");
    }
    for (int i = 1; i + 1 < outermost.size(); i++) {
      Token next = outermost.get(i + 1);
      if (outermost.get(i).isOneOf(NOT_IN_CONDITION)
          && next.kind() == Token.Kind.WORD
          && !next.isOneOf(OPERATORS)) {
        throw new IllegalArgumentException(
            "a condition cannot have "
                + outermost.get(i).text()
                + " "
                + next.text()
                + ". Remove it, or write a whole query that starts with SELECT.");
      }
    }
    return join(tokens);
  }

  /** The statements of a script in Spark's dialect. */
  public static List<String> statements(String text) {
    return statements(text, SqlSyntax.SPARK);
  }

  public static List<String> statements(String text, SqlSyntax syntax) {
    checkSize(text);
    return split(text, syntax).stream().map(SqlScripts::join).toList();
  }

  /** The lower-case words and quoted names of a condition, but for those only tested for NULL. */
  public static Set<String> namesCompared(String condition, SqlSyntax syntax) {
    return names(condition, syntax, next -> !next.is("IS"));
  }

  /** The lower-case words and quoted names of a condition. */
  public static Set<String> names(String condition, SqlSyntax syntax) {
    return names(condition, syntax, next -> true);
  }

  private static Set<String> names(
      String condition, SqlSyntax syntax, Predicate<Token> followedBy) {
    List<Token> tokens = significant(SqlLexer.tokens(condition, syntax));
    Set<String> names = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.kind() != Token.Kind.STRING
          && (i + 1 == tokens.size() || followedBy.test(tokens.get(i + 1)))) {
        names.add(
            token
                .text()
                .replaceAll("^[`\"]|[`\"]$", "")
                .replace("``", "`")
                .toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }

  /** The same for texts that differ only in spacing and comments. */
  public static String normalized(String sql, SqlSyntax syntax) {
    return significant(SqlLexer.tokens(sql, syntax)).stream()
        .map(Token::text)
        .collect(joining(" "));
  }

  private static void checkSize(String text) {
    if (text.length() > MOST_CHARACTERS) {
      throw new IllegalArgumentException(
          "longer than the limit of 1 MB. Split it into several sub-tasks.");
    }
  }

  private static boolean startsAsYaml(String text) {
    return text.lines()
        .map(line -> line.replace("\uFEFF", "").strip())
        .filter(line -> !YAML_PREAMBLE.matcher(line).matches())
        .limit(1)
        .anyMatch(line -> YAML_KEY.matcher(line).lookingAt());
  }

  /** The first two tokens, which decide by whose rules the rest is read. */
  private static List<Token> opening(String text, SqlSyntax syntax) {
    SqlLexer lexer = new SqlLexer(text, syntax);
    List<Token> opening = new ArrayList<>();
    while (opening.size() < 2 && lexer.hasNext()) {
      Token token = lexer.next();
      if (token.kind() != Token.Kind.GAP && !token.is(";")) {
        opening.add(token);
      }
      if (token.isOneOf(QUERY_STARTS)) {
        break;
      }
    }
    return opening;
  }

  // A condition may start with a column named comment, or a call of replace().
  private static boolean startsStatement(List<Token> opening) {
    return opening.size() == 2
        && opening.get(0).isOneOf(STATEMENT_STARTS)
        && opening.get(1).kind() != Token.Kind.SYMBOL
        && !opening.get(1).isOneOf(OPERATORS);
  }

  private static boolean startsQuery(List<Token> opening, String text, SqlSyntax syntax) {
    return opening.get(0).isOneOf(QUERY_STARTS)
        || (opening.get(0).is("(") && isQuery(split(text, syntax).get(0)));
  }

  private static boolean isQuery(List<Token> statement) {
    List<Token> outermost = outermost(statement);
    if (outermost.get(0).is("(")) {
      boolean opensQuery =
          significant(statement).stream()
              .filter(token -> !token.is("("))
              .limit(1)
              .anyMatch(token -> token.isOneOf(QUERY_STARTS));
      return opensQuery && (outermost.size() == 2 || outermost.get(2).isOneOf(AFTER_SUBQUERY));
    }
    if (!outermost.get(0).is("WITH")) {
      return outermost.get(0).is("SELECT");
    }
    return outermost.stream()
        .filter(token -> token.is("SELECT") || token.isOneOf(WRITES))
        .limit(1)
        .noneMatch(token -> token.isOneOf(WRITES));
  }

  /** Cuts at semicolons, checks the parentheses, and leaves out empty statements. */
  private static List<List<Token>> split(String text, SqlSyntax syntax) {
    List<List<Token>> statements = new ArrayList<>();
    List<Token> statement = new ArrayList<>();
    int depth = 0;
    for (Token token : SqlLexer.tokens(text + "\n;", syntax)) {
      depth += depthChange(token);
      boolean ends = token.is(";") || token.is("\uFF1B");
      if (depth < 0 || (ends && depth > 0)) {
        throw new IllegalArgumentException(
            "its parentheses do not match: there is one " + (depth < 0 ? ")" : "(") + " too many.");
      }
      if (depth > MOST_NESTING) {
        throw new IllegalArgumentException(
            "nested deeper than the limit of " + MOST_NESTING + " parentheses. Flatten it.");
      }
      if (ends && !statement.isEmpty()) {
        statements.add(statement);
        statement = new ArrayList<>();
      } else if (!ends && (!statement.isEmpty() || token.kind() != Token.Kind.GAP)) {
        statement.add(token);
      }
    }
    return statements;
  }

  private static List<Token> outermost(List<Token> tokens) {
    List<Token> outermost = new ArrayList<>();
    int depth = 0;
    for (Token token : significant(tokens)) {
      int before = depth;
      depth += depthChange(token);
      if (before == 0 || depth == 0) {
        outermost.add(token);
      }
    }
    return outermost;
  }

  private static int depthChange(Token token) {
    return token.is("(") ? 1 : token.is(")") ? -1 : 0;
  }

  private static List<Token> significant(List<Token> tokens) {
    return tokens.stream().filter(token -> token.kind() != Token.Kind.GAP).toList();
  }

  /** Blanks out comments but keeps lines, so that the engine's line numbers still point right. */
  private static String join(List<Token> tokens) {
    return tokens.stream()
        .map(
            token ->
                token.kind() == Token.Kind.GAP
                    ? token.text().replaceAll("[^\n]", " ")
                    : token.text())
        .collect(joining())
        .strip();
  }
}
