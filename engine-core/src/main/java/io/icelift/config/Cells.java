package io.icelift.config;

import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the cells of a row as people type them, and collects what is wrong with them. */
public final class Cells {
  private static final int LONGEST = 1 << 20;
  private static final String SPACE = "[\\s\\p{Z}\\uFEFF\\u200B]";
  private static final Pattern OUTER_SPACE =
      Pattern.compile("^" + SPACE + "++|(?<!" + SPACE + ")" + SPACE + "++$");

  private final List<Problem> problems = new ArrayList<>();

  /** Drops outer spaces of every kind, and a byte-order mark. */
  public static String trim(String text) {
    // Most cells have none, and a page of the console trims thousands.
    boolean isTrimmed =
        text.isEmpty()
            || (isVisibleAscii(text.charAt(0)) && isVisibleAscii(text.charAt(text.length() - 1)));
    return isTrimmed ? text : OUTER_SPACE.matcher(text).replaceAll("");
  }

  private static boolean isVisibleAscii(char c) {
    return c > ' ' && c <= '~';
  }

  /** The trimmed text; null for NULL and blank alike. */
  public static @Nullable String text(@Nullable String cell) {
    String text = cell == null ? "" : trim(cell);
    return text.isEmpty() ? null : text;
  }

  public static int integer(String text, int least, int most) {
    if (text.matches("[-+]?\\d{1,10}")) {
      long value = Long.parseLong(text);
      if (value >= least && value <= most) {
        return (int) value;
      }
    }
    throw new IllegalArgumentException("write a whole number from " + least + " to " + most + ".");
  }

  public static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "true", "yes", "on" -> true;
      case "0", "false", "no", "off" -> false;
      default ->
          throw new IllegalArgumentException("write 1 (or true) for on, 0 (or false) for off.");
    };
  }

  static <E extends Enum<E>> E choice(String text, Class<E> type) {
    Map<String, E> choices = new HashMap<>();
    for (E choice : type.getEnumConstants()) {
      choices.put(choice.name().toLowerCase(Locale.ROOT), choice);
    }
    E choice = choices.get(text.toLowerCase(Locale.ROOT).replace('-', '_'));
    if (choice == null) {
      throw new IllegalArgumentException(
          "not a known value. " + Suggestions.forName(text, choices.keySet()));
    }
    return choice;
  }

  /**
   * Parses a cell. Gives null if it is blank, or if the parser refuses it by throwing an {@link
   * IllegalArgumentException}, whose message becomes the problem's.
   */
  public <T> @Nullable T parse(String column, @Nullable String cell, Function<String, T> parser) {
    String text = text(cell);
    if (text != null && text.length() > LONGEST) {
      refuse(column, text, "longer than the limit of 1 MB. Split it into several sub-tasks.");
      return null;
    }
    try {
      return text == null ? null : parser.apply(text);
    } catch (IllegalArgumentException e) {
      refuse(column, text, String.valueOf(e.getMessage()));
      return null;
    }
  }

  public <T> T parse(
      String column, @Nullable String cell, Function<String, T> parser, T otherwise) {
    T value = parse(column, cell, parser);
    return value == null ? otherwise : value;
  }

  public void refuse(String column, @Nullable String value, String message) {
    problems.add(new Problem(column, value, message));
  }

  public List<Problem> problems() {
    return List.copyOf(problems);
  }
}
