package io.icelift.error;

import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Keeps credentials out of text that leaves the process. */
public final class Secrets {
  public static final String MASK = "***";

  // Masking a very short password, such as "etl", would garble messages and so give it away.
  private static final int SHORTEST_MASKED_ANYWHERE = 6;

  private static final Pattern IN_URL =
      Pattern.compile(
          "(?i)(?<=(?:password|password[123]|pwd|secret|token)=)(?!\\$\\{|\\s)[^&;\\s]+"
              + "|(?<=://[^/:@\\s]{1,128}:)(?!\\$\\{|\\d+[/?;])[^/\\s]+(?=@)"
              + "|(?<=jdbc:oracle:\\w{1,8}:[^/:@\\s]{1,128}/)(?!\\$\\{)\\S+(?=@)");

  private static final Set<String> KNOWN = ConcurrentHashMap.newKeySet();

  private Secrets() {}

  /** From now on, {@link #redact} masks this value wherever it appears. */
  public static void register(String secret) {
    if (secret.length() >= SHORTEST_MASKED_ANYWHERE) {
      KNOWN.add(secret);
    }
  }

  /** Registers the credentials that a URL carries. */
  public static void registerFromUrl(String url) {
    IN_URL.matcher(url).results().forEach(match -> register(match.group()));
  }

  /** Masks registered secrets and the credentials in any URL. */
  public static String redact(String text) {
    String masked = text;
    // Longest first: one secret may contain another.
    for (String secret :
        KNOWN.stream().sorted(Comparator.comparing(String::length).reversed()).toList()) {
      masked = masked.replace(secret, MASK);
    }
    return redactUrls(masked);
  }

  /** Masks only the credentials in URLs, so the result does not depend on what is registered. */
  public static String redactUrls(String text) {
    return IN_URL.matcher(text).replaceAll(MASK);
  }
}
