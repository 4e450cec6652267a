package io.icelift.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.Header;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A language of the console. English texts stand in the code, and are the keys of the others. */
public enum Language {
  ENGLISH("en", "English", Map.of()),
  CHINESE("zh-CN", "中文", read("zh-CN.tsv"));

  static final String COOKIE = "icelift_language";

  private final String tag;
  private final String ownName;

  @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable copy.
  private final Map<String, String> translations;

  Language(String tag, String ownName, Map<String, String> translations) {
    this.tag = tag;
    this.ownName = ownName;
    this.translations = translations;
  }

  /** The one that was chosen, or else the browser's first. */
  static Language of(Context http) {
    String wanted =
        requireNonNullElse(
            http.cookie(COOKIE), requireNonNullElse(http.header(Header.ACCEPT_LANGUAGE), ""));
    return wanted.toLowerCase(Locale.ROOT).startsWith("zh") ? CHINESE : ENGLISH;
  }

  String tag() {
    return tag;
  }

  String ownName() {
    return ownName;
  }

  Map<String, String> translations() {
    return translations;
  }

  private static Map<String, String> read(String file) {
    return new String(Assets.bytes("/io/icelift/console/" + file), UTF_8)
        .lines()
        .map(line -> line.split("\t", 2))
        .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));
  }
}
