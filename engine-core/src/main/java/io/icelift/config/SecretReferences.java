package io.icelift.config;

import io.icelift.error.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves <code>${env:NAME}</code> and <code>${file:PATH}</code>. */
public final class SecretReferences {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):([^}]+)}");

  private SecretReferences() {}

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
    return REFERENCE
        .matcher(text)
        .replaceAll(
            match -> Matcher.quoteReplacement(value(match.group(1), match.group(2).strip())));
  }

  /** Resolves a password, and has it masked in all later output. */
  public static String resolveSecret(String text) {
    String secret = resolve(isReference(text) ? text.strip() : text);
    Secrets.register(secret);
    return secret;
  }

  private static String value(String kind, String name) {
    if (kind.equals("env")) {
      String value = System.getenv(name);
      if (value == null) {
        throw new IllegalArgumentException(
            "the environment variable " + name + " is not set. Set it where Icelift runs.");
      }
      return value;
    }
    try {
      return Files.readString(Path.of(name)).replaceFirst("[\r\n]+$", "");
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot read the file " + name + ". Check its path and permissions.", e);
    }
  }
}
