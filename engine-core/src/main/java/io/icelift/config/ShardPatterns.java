package io.icelift.config;

import io.icelift.error.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names that stand for several: {@code order_[00-63]} and, for datasources, {@code shop*}. */
public final class ShardPatterns {
  /** Each shard's watermark is kept in the target's metadata. */
  public static final int MOST_SHARDS = 1024;

  private static final int LONGEST = 255;
  private static final Pattern RANGE = Pattern.compile("\\[\\s*(\\d{1,9})\\s*-\\s*(\\d{1,9})\\s*]");

  private ShardPatterns() {}

  static boolean hasRange(String name) {
    return RANGE.matcher(name).find();
  }

  static boolean isPattern(String sourceDb) {
    return sourceDb.contains("*") || hasRange(sourceDb);
  }

  /** Whether a {@code source_db} is this datasource's name, or a pattern that may cover it. */
  public static boolean mayName(String sourceDb, String datasource) {
    return isPattern(sourceDb)
        ? glob(RANGE.matcher(sourceDb).replaceAll("*")).test(datasource)
        : sourceDb.equalsIgnoreCase(datasource);
  }

  /**
   * The datasources that a pattern stands for. A range gives its names whether they exist or not.
   */
  static List<String> datasources(String pattern, Set<String> known) {
    List<String> names = new ArrayList<>();
    for (List<String> each : expand(List.of(pattern))) {
      String name = each.get(0);
      List<String> matching =
          name.contains("*") ? known.stream().filter(glob(name)).toList() : each;
      if (matching.isEmpty()) {
        throw new IllegalArgumentException(
            "no row of t_etl_v2_datasource matches "
                + name
                + ". "
                + Suggestions.forName(name, known));
      }
      names.addAll(matching);
    }
    return names.stream().distinct().toList();
  }

  /** Every name that the ranges in a dotted name give. Numbers are as wide as a range's first. */
  public static List<List<String>> expand(List<String> name) {
    for (int part = 0; part < name.size(); part++) {
      Matcher range = RANGE.matcher(name.get(part));
      if (range.find()) {
        return expand(name, part, range.toMatchResult());
      }
    }
    return List.of(name);
  }

  private static List<List<String>> expand(List<String> name, int part, MatchResult range) {
    int first = Integer.parseInt(range.group(1));
    int last = Integer.parseInt(range.group(2));
    if (first > last) {
      throw new IllegalArgumentException(
          "the range " + range.group() + " runs backwards. Write the smaller number first.");
    }
    String text = name.get(part);
    if (text.length() > LONGEST) {
      throw new IllegalArgumentException(
          "a name with a range is longer than the limit of "
              + LONGEST
              + " characters. Shorten it.");
    }
    List<List<String>> names = new ArrayList<>();
    for (int number = first; number <= last; number++) {
      String digits = Integer.toString(number);
      List<String> filled = new ArrayList<>(name);
      filled.set(
          part,
          text.substring(0, range.start())
              + "0".repeat(Math.max(0, range.group(1).length() - digits.length()))
              + digits
              + text.substring(range.end()));
      names.addAll(expand(filled));
      if (names.size() > MOST_SHARDS) {
        throw new IllegalArgumentException(
            "stands for more than the limit of "
                + MOST_SHARDS
                + " shards. Split it over several sub-tasks.");
      }
    }
    return names;
  }

  /** Case does not count, and a star matches any text. */
  public static Predicate<String> glob(String pattern) {
    // Not a regular expression, which would try every way to share a name out among the stars.
    List<String> pieces = List.of(pattern.toLowerCase(Locale.ROOT).split("\\*+", -1));
    return name -> holdsInOrder(name.toLowerCase(Locale.ROOT), pieces);
  }

  private static boolean holdsInOrder(String name, List<String> pieces) {
    String first = pieces.get(0);
    if (pieces.size() == 1) {
      return name.equals(first);
    }
    int position = first.length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      int found = name.indexOf(piece, position);
      if (found < 0) {
        return false;
      }
      position = found + piece.length();
    }
    String last = pieces.get(pieces.size() - 1);
    return name.startsWith(first)
        && name.endsWith(last)
        && position <= name.length() - last.length();
  }
}
