package io.icelift.sql;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the outline of one statement. What it cannot make out is {@link Statement.Other}. */
final class StatementReader {
  private static final Statement OTHER = new Statement.Other();

  private final List<Token> tokens;
  private int position;

  StatementReader(String sql, SqlSyntax syntax) {
    this.tokens = SqlLexer.tokens(sql, syntax);
  }

  Statement read() {
    if (take("DELETE", "FROM")) {
      return delete();
    }
    if (take("CALL")) {
      return call();
    }
    if (take("USE")) {
      boolean unused = take("NAMESPACE") || take("DATABASE") || take("SCHEMA");
      List<String> name = name();
      return name.isEmpty() || peek() != null ? OTHER : new Statement.Use(name);
    }
    if (take("CREATE", "NAMESPACE") || take("CREATE", "DATABASE") || take("CREATE", "SCHEMA")) {
      return create();
    }
    if (take("CREATE", "TABLE") || take("CREATE", "EXTERNAL", "TABLE")) {
      return create();
    }
    boolean sets =
        take("ALTER", "TABLE")
            && !name().isEmpty()
            && (take("WRITE")
                || take("SET", "TBLPROPERTIES")
                || take("SET", "IDENTIFIER", "FIELDS"));
    return sets ? new Statement.SetOnTable() : OTHER;
  }

  private Statement create() {
    String start = text(0, position);
    boolean unused = take("IF", "NOT", "EXISTS");
    return new Statement.Create(start + " IF NOT EXISTS " + text(position, tokens.size()));
  }

  private Statement delete() {
    List<String> table = name();
    String alias = null;
    Token next = peek();
    if (next != null && !next.is("WHERE")) {
      boolean unused = take("AS");
      alias = part();
    }
    if (table.isEmpty()) {
      return OTHER;
    }
    if (take("WHERE")) {
      return new Statement.Delete(table, alias, text(position, tokens.size()));
    }
    return peek() == null ? new Statement.Delete(table, alias, null) : OTHER;
  }

  private Statement call() {
    List<String> procedure = name();
    if (procedure.isEmpty() || !take("(")) {
      return OTHER;
    }
    List<Statement.Argument> arguments = new ArrayList<>();
    if (!take(")")) {
      do {
        arguments.add(argument());
      } while (take(","));
      if (!take(")")) {
        return OTHER;
      }
    }
    return peek() == null ? new Statement.Call(procedure, arguments) : OTHER;
  }

  private Statement.Argument argument() {
    int start = position;
    String name = part();
    if (name == null || !take("=", ">")) {
      name = null;
      position = start;
    }
    Token first = peek();
    int from = position;
    int depth = 0;
    for (Token token = first;
        token != null && !(depth == 0 && (token.is(",") || token.is(")")));
        token = peek()) {
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      position++;
    }
    String sql = text(from, position);
    boolean plain =
        first != null
            && first.kind() == Token.Kind.STRING
            && sql.equals(first.text())
            && !sql.contains("\\");
    return new Statement.Argument(
        name == null ? null : name.toLowerCase(Locale.ROOT),
        sql,
        plain ? sql.substring(1, sql.length() - 1) : null);
  }

  /** Empty if no name follows. */
  private List<String> name() {
    List<String> parts = new ArrayList<>();
    do {
      String part = part();
      if (part == null) {
        return List.of();
      }
      parts.add(part);
    } while (take("."));
    return parts;
  }

  private @Nullable String part() {
    Token token = peek();
    if (token == null
        || !(token.kind() == Token.Kind.WORD || token.text().matches("(?s)[`\"].*"))) {
      return null;
    }
    position++;
    return Names.unquote(token.text());
  }

  /** Moves past these words or symbols if they come next. */
  private boolean take(String... expected) {
    int start = position;
    for (String word : expected) {
      Token token = peek();
      if (token == null || !token.is(word)) {
        position = start;
        return false;
      }
      position++;
    }
    return true;
  }

  private @Nullable Token peek() {
    while (position < tokens.size() && tokens.get(position).kind() == Token.Kind.GAP) {
      position++;
    }
    return position < tokens.size() ? tokens.get(position) : null;
  }

  private String text(int from, int to) {
    return tokens.subList(from, to).stream().map(Token::text).collect(joining()).strip();
  }
}
