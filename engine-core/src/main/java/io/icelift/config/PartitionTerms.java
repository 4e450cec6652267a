package io.icelift.config;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses {@code partition_by}: {@code day(created_at), bucket(16, id), region}. */
final class PartitionTerms {
  private static final Pattern CALL = Pattern.compile("(?s)([A-Za-z]+?)[sS]?\\s*\\((.*)\\)");
  private static final Pattern QUOTED_OR_WIDE_PARENTHESIS =
      Pattern.compile("`[^`]*+`|\"[^\"]*+\"|[\uFF08\uFF09]");

  private PartitionTerms() {}

  static List<PartitionTerm> parse(String text) {
    String plain = QUOTED_OR_WIDE_PARENTHESIS.matcher(text).replaceAll(PartitionTerms::narrowed);
    return Names.terms(plain).stream().map(PartitionTerms::term).toList();
  }

  /** Chinese input methods type full-width parentheses. In a quoted name, they are part of it. */
  private static String narrowed(MatchResult match) {
    return switch (match.group()) {
      case "\uFF08" -> "(";
      case "\uFF09" -> ")";
      default -> "$0";
    };
  }

  private static PartitionTerm term(String text) {
    Matcher call = CALL.matcher(text);
    if (!call.matches()) {
      String column = Names.unquote(text);
      if (column.equals(text) && (text.contains("(") || text.contains(")"))) {
        throw new IllegalArgumentException(
            "cannot read '"
                + text
                + "'. Write terms like day(created_at), bucket(16, id), region.");
      }
      return new PartitionTerm(PartitionTerm.Kind.IDENTITY, column, 0);
    }
    String name = call.group(1).toLowerCase(Locale.ROOT);
    PartitionTerm.Kind kind =
        name.equals("date") ? PartitionTerm.Kind.DAY : Cells.choice(name, PartitionTerm.Kind.class);
    List<String> arguments = Names.terms(call.group(2));
    if (kind != PartitionTerm.Kind.BUCKET && kind != PartitionTerm.Kind.TRUNCATE) {
      if (arguments.size() != 1) {
        throw new IllegalArgumentException(
            name + " takes one column, like " + name + "(created_at).");
      }
      return new PartitionTerm(kind, Names.unquote(arguments.get(0)), 0);
    }
    // Spark writes the number first and Trino writes it last.
    for (int number = 0; arguments.size() == 2 && number < 2; number++) {
      if (arguments.get(number).matches("\\d+")) {
        int width = Cells.integer(arguments.get(number), 1, Integer.MAX_VALUE);
        return new PartitionTerm(kind, Names.unquote(arguments.get(1 - number)), width);
      }
    }
    throw new IllegalArgumentException(
        name + " takes a number and a column, like " + name + "(16, id).");
  }
}
