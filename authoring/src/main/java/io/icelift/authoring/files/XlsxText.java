package io.icelift.authoring.files;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The escape by which a workbook holds characters that XML cannot: {@code _x000D_}. */
final class XlsxText {
  private static final Pattern TO_ESCAPE =
      Pattern.compile("_(?=x\\p{XDigit}{4})|[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}&&[^\\n\\t]]");
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private XlsxText() {}

  static String encode(String text) {
    return TO_ESCAPE
        .matcher(text)
        .replaceAll(
            match ->
                "_x" + HexFormat.of().withUpperCase().toHexDigits(match.group().charAt(0)) + "_");
  }

  static String decode(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(match.group(1)))));
  }
}
