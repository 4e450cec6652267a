package io.icelift.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.load.Columns;
import io.icelift.settings.ServerSettings.Token;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Header;
import io.javalin.http.TooManyRequestsResponse;
import io.javalin.http.UnauthorizedResponse;
import io.javalin.security.RouteRole;
import java.security.MessageDigest;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a request through to its route if its bearer token has the role for it. */
public final class Authentication {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
  private static final String CALLER = "icelift.caller";

  /** A token this long cannot be guessed, so nobody's guessing shuts its owner out. */
  private static final int UNGUESSABLE = 32;

  private final List<Token> tokens;
  private final Guesses guesses;

  Authentication(List<Token> tokens, InstantSource clock) {
    this.tokens = List.copyOf(tokens);
    this.guesses = new Guesses(clock);
  }

  void register(RoutesConfig routes) {
    routes.beforeMatched(this::check);
  }

  /**
   * The token that has this secret.
   *
   * @throws TooManyRequestsResponse while tokens are being guessed
   */
  public Optional<Token> find(String secret) {
    byte[] offered = secret.getBytes(UTF_8);
    Optional<Token> found =
        tokens.stream()
            .filter(token -> MessageDigest.isEqual(offered, token.secret().getBytes(UTF_8)))
            .findFirst();
    if ((found.isPresent() && secret.length() >= UNGUESSABLE)
        || guesses.admit(secret, found.isPresent())) {
      return found;
    }
    throw new TooManyRequestsResponse(
        "Too many wrong tokens have been tried. Wait a minute. A right token of %d characters or more never has to wait."
            .formatted(UNGUESSABLE));
  }

  /** The token that a request came with. */
  public static Token callerOf(Context request) {
    return requireNonNull(request.attribute(CALLER));
  }

  private void check(Context request) {
    Set<RouteRole> access = request.routeRoles();
    if (access.contains(Access.ANYONE)) {
      return;
    }
    Token token = authenticate(request);
    if (access.stream()
        .noneMatch(
            role -> role instanceof Access allowed && token.has(requireNonNull(allowed.least())))) {
      throw new ForbiddenResponse(
          "The token "
              + token.name()
              + " has the role "
              + Columns.fold(token.role().name())
              + ", which may not do this. Use one with a higher role.");
    }
    request.attribute(CALLER, token);
  }

  private Token authenticate(Context request) {
    Matcher bearer =
        BEARER.matcher(requireNonNullElse(request.header(Header.AUTHORIZATION), "").strip());
    Optional<Token> token = bearer.matches() ? find(bearer.group(1)) : Optional.empty();
    if (token.isPresent()) {
      return token.get();
    }
    request.header(Header.WWW_AUTHENTICATE, "Bearer");
    throw new UnauthorizedResponse(
        bearer.matches()
            ? "The token is not known. Use one from server.tokens in the settings."
            : "Send a token, in a header that reads 'Authorization: Bearer TOKEN'.");
  }
}
