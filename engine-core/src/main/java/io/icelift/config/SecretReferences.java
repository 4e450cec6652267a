package io.icelift.config;

import io.icelift.error.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves <code>${env:NAME}</code> and <code>${file:PATH}</code>. */
public final class SecretReferences {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):([^{}]++)}");

  private static final int MOST_FILE_BYTES = 1 << 20;

  private static final Map<String, String> SUPPLIED = new ConcurrentHashMap<>();

  private SecretReferences() {}

  /** The references in a text, as they are written. */
  public static List<String> in(String text) {
    return REFERENCE.matcher(text).results().map(MatchResult::group).toList();
  }

  /** Gives a reference the value that it has on another machine. */
  public static void supply(String reference, String value) {
    SUPPLIED.put(reference, value);
  }

  /** Whether the text only says where a secret is, and so may be shown. */
  public static boolean isReference(String text) {
    return REFERENCE.matcher(text.strip()).matches();
  }

  /**
   * Fills in every reference.
   *
   * @throws IllegalArgumentException if a variable is not set or a file cannot be read
   */
  public static String resolve(String text) {
    return REFERENCE.matcher(text).replaceAll(match -> Matcher.quoteReplacement(value(match)));
  }

  /** Resolves a password, and has it masked in all later output. */
  public static String resolveSecret(String text) {
    String secret = resolve(isReference(text) ? text.strip() : text);
    Secrets.register(secret);
    return secret;
  }

  private static String value(MatchResult reference) {
    String supplied = SUPPLIED.get(reference.group());
    if (supplied != null) {
      return supplied;
    }
    String name = reference.group(2).strip();
    if (reference.group(1).equals("env")) {
      String value = System.getenv(name);
      if (value == null) {
        throw new IllegalArgumentException(
            "the environment variable " + name + " is not set. Set it where Icelift runs.");
      }
      return value;
    }
    return withoutLineEnd(TextFiles.read(Path.of(name), MOST_FILE_BYTES));
  }

  /** Editors and {@code echo} end a secret with line breaks that are no part of it. */
  public static String withoutLineEnd(String secret) {
    int end = secret.stripTrailing().length();
    return secret.substring(0, end) + secret.substring(end).lines().findFirst().orElse("");
  }
}
