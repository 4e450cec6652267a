package io.icelift.sql;

import io.icelift.error.Suggestions;
import io.icelift.watermark.Mark;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fills variables into SQL so that a value stays a value. An unknown or misplaced variable is
 * refused with an {@link IllegalArgumentException} that says what to change.
 */
public final class Variables {
  public static final String BIZ_DATE = "biz_date";
  public static final String SOURCE = "source";
  public static final String WATERMARK_FROM = "watermark_from";
  public static final String WATERMARK_TO = "watermark_to";

  /** The names that a {@code --param} cannot take. */
  public static final Set<String> BUILT_IN = Set.of(BIZ_DATE, SOURCE, WATERMARK_FROM, WATERMARK_TO);

  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}]{0,200})}");
  private static final Pattern BIZ_DATE_FORM =
      Pattern.compile("(?i)biz_date\\s*(?:([-+])\\s*(\\d{1,5}))?\\s*(?::(.+))?");

  private final LocalDate bizDate;
  private final Map<String, Value> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public Variables(LocalDate bizDate, Map<String, String> parameters) {
    this.bizDate = bizDate;
    parameters.forEach((name, text) -> values.put(name, Value.ofParameter(text)));
  }

  public Variables with(String name, Value value) {
    Variables more = new Variables(bizDate, Map.of());
    more.values.putAll(values);
    more.values.put(name, value);
    return more;
  }

  /** The lower-case names of the variables that the SQL uses, outside its comments. */
  public static Set<String> usedIn(String sql, SqlSyntax syntax) {
    return names(SqlLexer.tokens(sql, syntax).stream());
  }

  /** The value of a variable that {@link #usedIn} named. */
  public String valueOf(String name) {
    return value(name).text();
  }

  public String fill(String sql, SqlSyntax syntax) {
    return fillAndLocate(sql, syntax).text();
  }

  /** The places leave out <code>${source}</code>, which is no value. */
  public FilledSql fillAndLocate(String sql, SqlSyntax syntax) {
    List<FilledSql.Place> places = new ArrayList<>();
    int start = 0;
    List<Token> tokens = SqlLexer.tokens(sql, syntax);
    StringBuilder filled = new StringBuilder();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean dotted =
          (i > 0 && tokens.get(i - 1).is("."))
              || (i + 1 < tokens.size() && tokens.get(i + 1).is("."));
      String text = token.kind() == Token.Kind.GAP ? token.text() : fill(token, dotted, syntax);
      int end = start + text.codePointCount(0, text.length());
      for (String name : token.text().contains("${") ? names(Stream.of(token)) : Set.<String>of()) {
        if (!name.equals(SOURCE)) {
          places.add(new FilledSql.Place(name, start, end));
        }
      }
      filled.append(text);
      start = end;
    }
    return new FilledSql(filled.toString(), places);
  }

  private String fill(Token token, boolean dotted, SqlSyntax syntax) {
    String text = token.text();
    Matcher reference = REFERENCE.matcher(text);
    if (token.kind() == Token.Kind.WORD && !dotted && reference.matches()) {
      return value(reference.group(1)).literal(syntax);
    }
    String filled =
        reference.replaceAll(
            match -> {
              String value = value(match.group(1)).text();
              if (token.kind() != Token.Kind.STRING) {
                return requireName(match.group(), value);
              }
              if (token.backslashEscapes() && escaped(text, match.start())) {
                throw new IllegalArgumentException(
                    "a backslash stands right before "
                        + match.group()
                        + ". Double it or remove it.");
              }
              return Matcher.quoteReplacement(
                  syntax.escape(value, text.charAt(text.length() - 1), token.backslashEscapes()));
            });
    if (token.kind() != Token.Kind.STRING && isOwnTable(filled) && !isOwnTable(text)) {
      throw new IllegalArgumentException(
          text
              + " would name one of Icelift's own tables, which hold secrets. Write such a name out.");
    }
    return filled;
  }

  /** Whoever gives a variable its value may not be allowed to read these. */
  private static boolean isOwnTable(String name) {
    return name.toUpperCase(Locale.ROOT).contains("T_ETL_V2_");
  }

  private static boolean escaped(String text, int position) {
    int start = position;
    while (text.charAt(start - 1) == '\\') {
      start--;
    }
    return (position - start) % 2 == 1;
  }

  private static String requireName(String reference, String value) {
    if (!value.matches("[\\p{L}\\p{Nd}_]+")) {
      throw new IllegalArgumentException(
          reference
              + " is part of a name, so its value can hold only letters, digits and _, but it is '"
              + value
              + "'. For a date, write ${biz_date:yyyyMMdd}.");
    }
    return value;
  }

  private Value value(String reference) {
    String name = reference.strip();
    Matcher date = BIZ_DATE_FORM.matcher(name);
    if (date.matches()) {
      LocalDate day =
          bizDate.plusDays(
              date.group(1) == null ? 0 : Long.parseLong(date.group(1) + date.group(2)));
      return date.group(3) == null
          ? new Value.Point(new Mark(Mark.Kind.DATE, day.toEpochDay()), ZoneOffset.UTC)
          : new Value.Text(format(day, date.group(3).strip()));
    }
    Value value = values.get(name);
    if (value == null) {
      throw new IllegalArgumentException("${" + name + "} " + whyUnknown(name));
    }
    return value;
  }

  private String whyUnknown(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case SOURCE -> "works only in a query, and needs a source_table.";
      case WATERMARK_FROM, WATERMARK_TO ->
          "works only in the custom_sql of an upsert or append, and needs a source_table and an incr_field.";
      default -> {
        Set<String> known = new HashSet<>(BUILT_IN);
        known.addAll(values.keySet());
        yield "is not a variable. Pass it with --param "
            + name
            + "=VALUE, or correct it. "
            + Suggestions.forName(name, known);
      }
    };
  }

  private static String format(LocalDate day, String pattern) {
    // Week-based years, days of the year and minutes are how yyyyMMdd gets mistyped.
    String letters = pattern.replaceAll("'[^']*'", "");
    if ((letters.contains("Y") && !letters.contains("w"))
        || (letters.contains("D") && letters.contains("M"))
        || (letters.contains("m") && !letters.contains("H"))) {
      throw new IllegalArgumentException(
          "the date format "
              + pattern
              + " would give wrong dates. Write yyyy for the year, MM for the month and dd for the day.");
    }
    try {
      return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(day.atStartOfDay());
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException(
          pattern + " is not a date format. Write one like yyyyMMdd.", e);
    }
  }

  private static Set<String> names(Stream<Token> tokens) {
    return tokens
        .filter(token -> token.kind() != Token.Kind.GAP)
        .flatMap(token -> REFERENCE.matcher(token.text()).results())
        .map(match -> match.group(1).strip().toLowerCase(Locale.ROOT))
        .map(name -> BIZ_DATE_FORM.matcher(name).matches() ? BIZ_DATE : name)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
