package io.icelift.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** The families of quoting and comment rules. */
public enum SqlSyntax {
  /** Backslash escapes; both quote marks make strings; backticks make names. */
  SPARK,
  /** As Spark, with {@code #} comments. */
  MYSQL,
  /** No backslash escapes but in {@code E'..'}; double quotes make names; dollar quoting. */
  STANDARD,
  /** No escapes; double quotes make names; comments do not nest. */
  TRINO;

  public static SqlSyntax ofJdbcUrl(String url) {
    return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:") ? MYSQL : STANDARD;
  }

  /** A name that stays one name, whatever it holds. */
  public String quoteName(String name) {
    String quote = isStandard() ? "\"" : "`";
    return quote + name.replace(quote, quote + quote) + quote;
  }

  public String quoteName(List<String> parts) {
    return parts.stream().map(this::quoteName).collect(joining("."));
  }

  /** A string literal that stays one literal, whatever it holds. */
  public String quoteText(String text) {
    return "'" + escape(text, '\'', !isStandard()) + "'";
  }

  String escape(String text, char quote, boolean backslashEscapes) {
    String mark = String.valueOf(quote);
    // Spark 3.5 reads a doubled quote as two adjacent literals.
    String escapedMark = this == SPARK ? "\\" + mark : mark + mark;
    return (backslashEscapes ? text.replace("\\", "\\\\") : text).replace(mark, escapedMark);
  }

  /** Whether double quotes make names, and a backslash is a plain character. */
  boolean isStandard() {
    return this == STANDARD || this == TRINO;
  }
}
