package io.icelift.error;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps credentials out of text that leaves the process. */
public final class Secrets {
  public static final String MASK = "***";

  // Masking a very short password, such as "etl", would garble messages and so give it away.
  private static final int SHORTEST_MASKED_ANYWHERE = 6;

  // A whole key that names a secret, unless it only describes one, as passwordCharacterEncoding
  // does.
  private static final String KEY =
      "(?<![\\w.-])(?=[\\w.-]*?(?:password|passwd|pwd|secret|credential|authorization"
          + "|token(?![\\w.-])|sas-token|connection-string"
          + "|(?:access|account|api|client|encryption|mask|master|private|shared|signing|sse)[-._]?key))"
          + "[\\w.-]++(?<!encoding|provider|type|enabled)";

  private static final Pattern SECRET_KEY = Pattern.compile("(?i)" + KEY);

  private static final Pattern IN_OPTIONS =
      Pattern.compile(
          "(?i)("
              + KEY
              + "[\"']?\\s*:\\s*+)"
              + "(?![\"']?\\$\\{(?:env|file):[^}]+}[\"']?(?:\\s++#|\\s*(?:[,}\\n]|$)))"
              + "(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^']++|'')*+'|[|>][\\s\\S]*|[^\\r\\n]+?(?=,\\s*[\"']?[\\w.-]+[\"']?\\s*:|(?:(?<![\\s}])[\\s}]*)?(?:[\\r\\n]|$)))");

  private static final Pattern IN_URL =
      Pattern.compile(
          "(?i)("
              + KEY
              + "=)(?!\\$\\{)[^&;\\s]+"
              + "|(?<=://[^/:@\\s]{1,128}:)(?!\\$\\{|\\d+[/?;])[^/\\s]+(?=@)"
              + "|(?<=jdbc:oracle:\\w{1,8}:[^/:@\\s]{1,128}/)(?!\\$\\{)\\S+(?=@)");

  private static final Pattern IN_SQL =
      Pattern.compile(
          "(?is)("
              + KEY
              + "(?:[\"'`]?\\s*+=>?\\s*+|[\"'`]?\\s++))"
              + "(?:'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")");

  private static final Pattern IN_SET =
      Pattern.compile("(?i)(\\bSET\\s++`?(?=[\\w-]++\\.)" + KEY + "`?\\s*+=\\s*+)[^;\\r\\n]+");

  // IN_URL looks far back from every character, and matches only within such a word.
  private static final Pattern MAY_HOLD_CREDENTIALS =
      Pattern.compile("(?<!\\S)[^\\s=@]*+[=@]\\S++");

  private static final Set<String> KNOWN = ConcurrentHashMap.newKeySet();

  private Secrets() {}

  /** Whether a property, option or URL parameter of this name holds a secret. */
  public static boolean isSecretKey(String key) {
    return SECRET_KEY.matcher(key).find();
  }

  /** Refuses a {@code KEY=VALUE} whose key names a secret. */
  public static void refuseAsParameter(String parameter) {
    String key = parameter.split("=", 2)[0];
    if (isSecretKey(key)) {
      throw new IceliftException(
          Fault.USAGE,
          "--param "
              + key
              + " names a secret, which the list of processes and the history would show. Keep it in a datasource or a catalog, as ${env:NAME}. If it is no secret, rename it.");
    }
  }

  /** From now on, {@link #redact} masks this value wherever it appears. */
  public static void register(String secret) {
    if (secret.length() >= SHORTEST_MASKED_ANYWHERE) {
      KNOWN.add(secret);
    }
  }

  /** Registers the credentials that a URL carries. */
  public static void registerFromUrl(String url) {
    IN_URL
        .matcher(url)
        .results()
        .forEach(
            match ->
                register(match.group().substring(requireNonNullElse(match.group(1), "").length())));
  }

  /** Masks registered secrets and the credentials in any URL. */
  public static String redact(String text) {
    return redact(text, List.of());
  }

  /** As {@link #redact(String)}, with more values that count as secrets in this text alone. */
  public static String redact(String text, Collection<String> more) {
    String masked = text;
    // Longest first: one secret may contain another.
    for (String secret :
        Stream.concat(KNOWN.stream(), more.stream())
            .filter(it -> it.length() >= SHORTEST_MASKED_ANYWHERE)
            .sorted(Comparator.comparing(String::length).reversed())
            .toList()) {
      masked = masked.replace(secret, MASK);
    }
    return redactUrls(masked);
  }

  /** Masks only the credentials in URLs, so the result does not depend on what is registered. */
  public static String redactUrls(String text) {
    return MAY_HOLD_CREDENTIALS
        .matcher(text)
        .replaceAll(
            word -> Matcher.quoteReplacement(IN_URL.matcher(word.group()).replaceAll("$1" + MASK)));
  }

  /** As {@link #redact}, and masks the value after a secret key, as in OPTIONS (password 'x'). */
  public static String redactSql(String text) {
    return redactSqlSettings(redact(text));
  }

  /**
   * Masks only the values after secret keys, so the result does not depend on what is registered.
   */
  public static String redactSqlSettings(String text) {
    String masked = IN_SET.matcher(text).replaceAll("$1" + MASK);
    return IN_SQL.matcher(masked).replaceAll("$1'" + MASK + "'");
  }

  /** Masks the values of secret keys in JSON or YAML, even if it does not parse. */
  public static String redactOptions(String text) {
    return IN_OPTIONS.matcher(text).replaceAll("$1\"" + MASK + "\"");
  }
}
