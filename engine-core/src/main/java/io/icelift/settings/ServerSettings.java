package io.icelift.settings;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.config.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code server} section of the settings. Port 0 stands for any free one.
 *
 * @param historyRetention how long runs stay in the history; null for ever
 */
public record ServerSettings(
    String host, int port, List<Token> tokens, @Nullable Duration historyRetention) {
  public static final String LOOPBACK = "127.0.0.1";
  static final ServerSettings DEFAULT = new ServerSettings(LOOPBACK, 8080, List.of(), null);

  private static final Pattern THIS_MACHINE = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|::1");

  public ServerSettings {
    tokens = List.copyOf(tokens);
  }

  public ServerSettings withPort(int other) {
    return new ServerSettings(host, other, tokens, historyRetention);
  }

  /** Each may do all that those before it may. */
  public enum Role {
    VIEWER,
    EDITOR,
    ADMIN
  }

  /** A bearer token. Its name is recorded with what it does. */
  public record Token(String name, Role role, String secret) {
    public boolean has(Role least) {
      return role.compareTo(least) >= 0;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static ServerSettings parse(Setting server) {
    server.allowing("host", "port", "tokens", "behind_tls_proxy", "history_retention");
    List<Token> tokens = new ArrayList<>();
    for (Setting entry : server.get("tokens").elements()) {
      Token token = token(entry);
      if (tokens.stream().anyMatch(other -> other.secret().equals(token.secret()))) {
        throw entry.refusal("an earlier entry has the same token. Give each its own.");
      }
      tokens.add(token);
    }
    String host = requireNonNullElse(Cells.text(server.get("host").text()), DEFAULT.host());
    boolean proxied = requireNonNullElse(server.get("behind_tls_proxy").parsed(Cells::flag), false);
    if (!tokens.isEmpty() && !proxied && !THIS_MACHINE.matcher(host).matches()) {
      throw server
          .get("host")
          .refusal(
              "the server speaks plain HTTP, so tokens and passwords would cross the network in the clear. Remove the host and run a TLS proxy on this machine. If only such a proxy can reach the port, as in a container, set server.behind_tls_proxy: true.");
    }
    return new ServerSettings(
        host,
        requireNonNullElse(server.get("port").parsed(ServerSettings::port), DEFAULT.port()),
        tokens,
        server.get("history_retention").parsed(ServerSettings::retention));
  }

  private static Token token(Setting entry) {
    // A mistyped entry makes a key of the token, which must not be shown.
    if (!Set.of("name", "role", "token").equals(entry.entries().keySet())) {
      throw entry.refusal(
          "give just name, role and token, like {name: ci, role: editor, token: \"${env:ICELIFT_TOKEN}\"}.");
    }
    String name = Cells.text(entry.get("name").text());
    if (name == null) {
      throw entry.get("name").refusal("give the token a name.");
    }
    Role role =
        switch (requireNonNullElse(Cells.text(entry.get("role").text()), "")
            .toLowerCase(Locale.ROOT)) {
          case "viewer" -> Role.VIEWER;
          case "editor" -> Role.EDITOR;
          case "admin" -> Role.ADMIN;
          default -> throw entry.get("role").refusal("write viewer, editor or admin.");
        };
    String secret = requireNonNullElse(Cells.text(entry.get("token").secret()), "");
    if (!secret.matches("\\p{Graph}{10,}")) {
      throw entry
          .get("token")
          .refusal(
              "a token has at least 10 ASCII characters, and no spaces. Make one with: openssl rand -hex 24");
    }
    return new Token(name, role, secret);
  }

  private static Duration retention(String text) {
    Duration retention = Durations.parse(text);
    if (retention.toDays() < 7) {
      throw new IllegalArgumentException(
          "write 7d or more: undo needs the history of recent runs.");
    }
    return retention;
  }

  private static int port(String text) {
    if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65535) {
      throw new IllegalArgumentException("write a whole number from 0 to 65535.");
    }
    return Integer.parseInt(text);
  }
}
