package io.icelift.console.web;

import static java.util.Objects.requireNonNullElse;

import io.icelift.settings.ServerSettings.Token;
import io.javalin.http.Context;
import io.javalin.http.Header;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who is signed in. A cookie holds a random id, never the token. */
final class Sessions {
  private static final String COOKIE = "icelift_session";
  private static final Duration LIFE = Duration.ofHours(12);
  private static final int MOST_PER_TOKEN = 1000;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Each request that changes anything must repeat {@code csrf}, which only our own pages know. */
  record Session(Token token, String csrf, Instant end) {}

  private final Map<String, Session> byId = new LinkedHashMap<>();

  synchronized void open(Context http, Token token) {
    byId.remove(idOf(http));
    byId.values().removeIf(session -> session.end().isBefore(Instant.now()));
    List<Session> own = byId.values().stream().filter(it -> it.token().equals(token)).toList();
    if (own.size() >= MOST_PER_TOKEN) {
      byId.values().remove(own.get(0));
    }
    String id = random();
    byId.put(id, new Session(token, random(), Instant.now().plus(LIFE)));
    setCookie(http, COOKIE, id, LIFE);
  }

  synchronized Optional<Session> of(Context http) {
    return Optional.ofNullable(byId.get(idOf(http))).filter(it -> it.end().isAfter(Instant.now()));
  }

  synchronized void close(Context http) {
    byId.remove(idOf(http));
    setCookie(http, COOKIE, "", Duration.ZERO);
  }

  static void setCookie(Context http, String name, String value, Duration life) {
    boolean secure = "https".equalsIgnoreCase(http.header(Header.X_FORWARDED_PROTO));
    http.res()
        .addHeader(
            Header.SET_COOKIE,
            name
                + "="
                + value
                + "; Path=/; HttpOnly; SameSite=Lax; Max-Age="
                + life.toSeconds()
                + (secure ? "; Secure" : ""));
  }

  private static String idOf(Context http) {
    return requireNonNullElse(http.cookie(COOKIE), "");
  }

  private static String random() {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
