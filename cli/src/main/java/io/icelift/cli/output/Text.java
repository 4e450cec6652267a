package io.icelift.cli.output;

import io.icelift.check.Words;
import io.icelift.error.Secrets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Makes text fit for a terminal. */
final class Text {
  // Controls, which can move the cursor, and the marks that reorder or break a line.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}&&[^\\n\\t]]");

  private static final String ELLIPSIS = "...";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

  private Text() {}

  /** Printable, and with its secrets masked. */
  static String safe(String text) {
    return printable(Secrets.redact(text).replace("\r\n", "\n"));
  }

  /** Spells out control characters other than line feed and tab. */
  static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(match -> String.format("\\\\u%04x", (int) match.group().charAt(0)));
  }

  /** As {@link #safe}, on one line. */
  static String safeLine(String text) {
    return printableLine(safe(text));
  }

  /** Spells out every control character. */
  static String printableLine(String text) {
    return printable(text).replace("\n", "\\n").replace("\t", "\\t");
  }

  /** The terminal columns that a safe line takes: two for a CJK character, none for an accent. */
  static int width(String line) {
    return line.codePoints().map(WCWidth::wcwidth).sum();
  }

  /** Cuts a safe line short if it is wider than this. */
  static String fit(String line, int columns) {
    if (width(line) <= columns) {
      return line;
    }
    int room = columns - ELLIPSIS.length();
    int end = 0;
    while ((room -= WCWidth.wcwidth(line.codePointAt(end))) >= 0) {
      end = line.offsetByCodePoints(end, 1);
    }
    return line.substring(0, end) + ELLIPSIS;
  }

  static String of(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  static String of(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }

  static String time(Instant moment, ZoneId zone) {
    return TIME.format(moment.atZone(zone));
  }

  /** A text that may have several lines, after a label. */
  static String labelled(String label, String text) {
    return label + ": " + text.replace("\n", "\n  ");
  }

  /** Blank for an unknown duration. */
  static String duration(@Nullable Long milliseconds) {
    return milliseconds == null ? "" : Words.duration(milliseconds);
  }
}
