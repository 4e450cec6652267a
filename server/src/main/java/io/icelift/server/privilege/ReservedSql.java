package io.icelift.server.privilege;

import io.icelift.config.CustomSql;
import io.icelift.error.Secrets;
import io.icelift.sql.SqlLexer;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Token;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what SQL may not do for an editor. It searches strings too, and takes a comment that is
 * left for anything, so that no difference between Icelift's lexer and an engine's can hide a call.
 */
final class ReservedSql {
  private static final String START = "(?<![a-z_])";
  private static final String GAP = "[^!-~]*+";
  private static final String END = "[`\"\\]]?" + GAP;
  private static final String COMMENT = "/[*/]|--|#";
  private static final String CALL = END + "(?:\\(|" + COMMENT + ")";
  private static final String DOT = END + "(?:\\.|" + COMMENT + ")";

  private static final Pattern STATEMENT =
      Pattern.compile("(?i)[\\s(]*+(?:select|with|from|insert|merge|update|delete)\\b");

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{[^}]*}");
  private static final Pattern PLAIN_HINT = Pattern.compile("/\\*\\+[\\w\\s(),.]*+\\*/");

  private record Rule(Pattern pattern, String effect) {
    Rule(String pattern, String effect) {
      this(Pattern.compile(pattern), effect);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule(START + "(?:reflect|try_reflect|java_method)" + CALL, "calls Java"),
          new Rule(
              START
                  + "(?:from_xml|schema_of_xml|from_avro|to_avro|schema_of_avro|from_protobuf|to_protobuf"
                  + "|load_file|file_read|file_write|csvread|csvwrite|lo_import|lo_export"
                  + "|pg_(?:read|stat)_(?:binary_)?file|pg_ls_[a-z_]++|pg_file_[a-z]++)"
                  + CALL,
              "can read or write files"),
          new Rule(
              START
                  + "(?:identifier|link_schema|dblink[a-z_]*+|query_to_xml[a-z_]*+|ts_stat|ts_rewrite|crosstab\\d?)"
                  + CALL,
              "makes SQL out of text"),
          new Rule(
              START
                  + "system"
                  + END
                  + "\\."
                  + GAP
                  + "[`\"]?(?:query|raw_query|execute|procedure)\\b",
              "passes text to a database as SQL"),
          new Rule(
              START + "using" + GAP + "(?:r?['\"]|\\$\\{(?!source})|" + COMMENT + ")",
              "can run a script"),
          new Rule(
              START
                  + "(?:overwrite"
                  + GAP
                  + "(?:local\\b|directory\\b|"
                  + COMMENT
                  + ")|outfile\\b|dumpfile\\b)",
              "writes files"),
          new Rule(
              START + "with" + GAP + "(?:\\(|function\\b|" + COMMENT + ")",
              "sets a table's options or defines a function"),
          new Rule(
              "(?<![\\w.])(?:text|csv|json|xml|parquet|orc|avro|binaryfile|image|libsvm|jdbc|kafka|hive|delta|hudi|paimon|statestore|state-metadata)"
                  + DOT,
              "can read files by their path"),
          new Rule(
              "`[\\w$.-]{1,300}+(?<=\\.[\\w$-]{1,100})`" + GAP + "(?:\\.|" + COMMENT + ")",
              "can name a reader of files by its class"),
          new Rule(
              "(?<!\\$\\{source)}(?:\\w{0,300}+(?:"
                  + CALL
                  + "|"
                  + DOT
                  + ")|[\\w.-]{0,300}+`"
                  + GAP
                  + "(?:\\.|"
                  + COMMENT
                  + "))",
              "builds the name of a function or a namespace from a variable"),
          new Rule("/\\*m?!|" + START + "u&\"", "hides what it names"),
          new Rule("t_etl_v2_", "names Icelift's own tables, which hold passwords"));

  private ReservedSql() {}

  /** Of a {@code custom_sql} that is not YAML, however its source and its engine read it. */
  static Optional<String> inCustomSql(String text) {
    Set<CustomSql> readings = new LinkedHashSet<>();
    for (SqlSyntax source : SqlSyntax.values()) {
      for (SqlSyntax engine : List.of(SqlSyntax.SPARK, SqlSyntax.TRINO)) {
        try {
          SqlScripts.classify(text, source, engine).ifPresent(readings::add);
        } catch (IllegalArgumentException unreadable) {
          // A run that reads it this way refuses it.
        }
      }
    }
    return readings.stream().flatMap(sql -> in(sql).stream()).findFirst();
  }

  /** Of an option's value, which may be a condition or a query. */
  static Optional<String> inOption(String text) {
    Set<String> readings = new LinkedHashSet<>();
    for (SqlSyntax syntax : SqlSyntax.values()) {
      try {
        readings.add(String.join("; ", SqlScripts.statements(text, syntax)));
      } catch (IllegalArgumentException unreadable) {
        // As above.
      }
    }
    return readings.stream().flatMap(sql -> inText(sql).stream()).findFirst();
  }

  private static Optional<String> in(CustomSql sql) {
    if (sql instanceof CustomSql.Declaration tables) {
      return ReservedYaml.inTables(tables.yaml());
    }
    if (sql instanceof CustomSql.Condition && sql.text().contains(";")) {
      return Optional.of("a ; in a condition can start another statement in the source");
    }
    if (sql instanceof CustomSql.Statements script) {
      for (String statement : script.statements()) {
        if (!STATEMENT.matcher(statement).lookingAt()) {
          return Optional.of(
              "'" + shortened(statement) + "' is not a query, INSERT, MERGE, UPDATE or DELETE");
        }
      }
    }
    return inText(sql.text());
  }

  private static Optional<String> inText(String sql) {
    // Both ways, as databases fold: a dotless i becomes I, and the Kelvin sign k.
    String folded = sql.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    for (Rule rule : RULES) {
      Matcher found = rule.pattern().matcher(folded);
      if (found.find()) {
        return Optional.of("'" + shortened(found.group()) + "' " + rule.effect());
      }
    }
    return Stream.of(SqlSyntax.values())
        .flatMap(syntax -> inTokens(sql, syntax).stream())
        .findFirst();
  }

  /**
   * Keeps a variable a value: no part of a keyword, and in no string that an engine sees no string
   * in.
   */
  private static Optional<String> inTokens(String sql, SqlSyntax syntax) {
    List<Token> tokens;
    try {
      tokens = SqlLexer.tokens(sql, syntax);
    } catch (IllegalArgumentException unreadable) {
      return Optional.empty();
    }
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      String text = token.text();
      boolean afterDot = i > 1 && tokens.get(i - 1).is(".");
      if (token.kind() == Token.Kind.WORD
          && text.contains("${")
          && (afterDot
              ? Character.isDigit(tokens.get(i - 2).text().charAt(0))
              : !VARIABLE.matcher(text).matches())) {
        return Optional.of("'" + shortened(text) + "' builds a word from a variable");
      }
      if ((text.startsWith("/*") && !PLAIN_HINT.matcher(text).matches())
          || (i > 0 && token.is("/") && tokens.get(i - 1).is("/"))) {
        return Optional.of("a // or a hint with quotes in it can hide what follows");
      }
    }
    return PlainFunctions.otherIn(tokens)
        .map(
            name ->
                "'"
                    + shortened(name)
                    + "' is not among the built-in functions that an editor may call");
  }

  private static String shortened(String sql) {
    String line = Secrets.redactSql(sql).strip().replaceAll("\\s+", " ");
    return line.length() > 30 ? line.substring(0, 30) + "..." : line;
  }
}
