package io.icelift.console.web;

import static io.icelift.console.html.Ui.alert;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.icelift.console.html.Links;
import io.icelift.server.http.Access;
import io.icelift.server.http.Authentication;
import io.icelift.server.http.ErrorReplies;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.Codes;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HandlerType;
import io.javalin.http.Header;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.TooManyRequestsResponse;
import j2html.tags.DomContent;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The only way to add a page or an action, so that none can go without its role or its CSRF check.
 */
public final class Site {
  static final String CSRF_HEADER = "X-CSRF-Token";
  static final String FROM_HTMX = "HX-Request";

  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
  private static final Pattern OWN_PATH = Pattern.compile("/(?:[a-z][\\w/-]*)?(?:\\?[!-~]*)?");

  private final RoutesConfig routes;
  private final Authentication authentication;
  private final ZoneId zone;
  private final Sessions sessions = new Sessions();

  /** Times are shown in this zone. */
  public Site(RoutesConfig routes, Authentication authentication, ZoneId zone) {
    this.routes = routes;
    this.authentication = authentication;
    this.zone = zone;
    Assets.register(routes);
    routes.before(
        http ->
            http.header(Header.CONTENT_SECURITY_POLICY, POLICY)
                .header(Header.X_CONTENT_TYPE_OPTIONS, "nosniff")
                .header(Header.REFERRER_POLICY, "same-origin")
                .header(Header.CACHE_CONTROL, "no-store"));
    routes.get("/sign-in", http -> send(http, Layout.signIn(visit(http), false)), Access.ANYONE);
    routes.post("/sign-in", this::signIn, Access.ANYONE);
    routes.get("/language", Site::chooseLanguage, Access.ANYONE);
    post(
        "/sign-out",
        Role.VIEWER,
        visit -> {
          sessions.close(visit.http());
          return visit.goTo("/sign-in");
        });
    routes.error(HttpStatus.NOT_FOUND.getCode(), this::unknownPage);
  }

  /** A page, or a part of one. */
  public void get(String path, Role least, Function<Visit, DomContent> page) {
    routes.get(path, http -> serve(http, least, page), Access.ANYONE);
  }

  public void post(String path, Role least, Function<Visit, DomContent> action) {
    routes.post(path, http -> serve(http, least, action), Access.ANYONE);
  }

  private void serve(Context http, Role least, Function<Visit, DomContent> work) {
    Visit visit = visit(http);
    boolean isPart = http.header(FROM_HTMX) != null;
    Optional<Sessions.Session> session = visit.session();
    if (session.isEmpty()) {
      if (isPart || !http.method().equals(HandlerType.GET)) {
        // No redirect, which would throw away what is typed into the page.
        http.status(HttpStatus.UNAUTHORIZED);
        send(http, Layout.signedOut(visit));
      } else {
        http.redirect(Links.to("/sign-in", "next", visit.here()), HttpStatus.SEE_OTHER);
      }
      return;
    }
    try {
      if (!http.method().equals(HandlerType.GET) && !repeatsCsrf(http, session.get())) {
        throw new ForbiddenResponse(
            visit.say(
                "This page is from an earlier sign-in. Copy what you have typed, and reload it."));
      }
      if (!visit.may(least)) {
        throw new ForbiddenResponse(
            visit.say(
                "This takes the role {0}, and you are signed in as {1}.",
                Codes.fold(least.name()), Codes.fold(visit.caller().role().name())));
      }
      send(http, work.apply(visit));
    } catch (RuntimeException e) {
      HttpResponseException failure = ErrorReplies.explain(http, e);
      String message = String.valueOf(failure.getMessage());
      http.status(failure.getStatus());
      send(
          http,
          isPart ? alert("bad", message) : Layout.failure(visit, failure.getStatus(), message));
    }
  }

  private void signIn(Context http) {
    Optional<Token> token;
    try {
      token = authentication.find(requireNonNullElse(http.formParam("token"), "").strip());
    } catch (TooManyRequestsResponse e) {
      http.status(e.getStatus());
      send(http, Layout.failure(visit(http), e.getStatus(), String.valueOf(e.getMessage())));
      return;
    }
    if (token.isEmpty() || isFromElsewhere(http)) {
      http.status(HttpStatus.UNAUTHORIZED);
      send(http, Layout.signIn(visit(http), true));
      return;
    }
    sessions.open(http, token.get());
    http.redirect(next(http), HttpStatus.SEE_OTHER);
  }

  private void unknownPage(Context http) {
    boolean wantsPage = requireNonNullElse(http.header(Header.ACCEPT), "").contains("text/html");
    if (wantsPage && http.endpoints().matchedHttpEndpoint() == null) {
      Visit visit = visit(http);
      send(
          http,
          Layout.failure(
              visit,
              HttpStatus.NOT_FOUND.getCode(),
              visit.say("There is no page at this address.")));
    }
  }

  private Visit visit(Context http) {
    return new Visit(http, sessions.of(http).orElse(null), Language.of(http), zone);
  }

  private static void chooseLanguage(Context http) {
    Language chosen =
        Language.CHINESE.tag().equals(http.queryParam("to")) ? Language.CHINESE : Language.ENGLISH;
    Sessions.setCookie(http, Language.COOKIE, chosen.tag(), Duration.ofDays(365));
    http.redirect(next(http), HttpStatus.SEE_OTHER);
  }

  /** Never another site. */
  private static String next(Context http) {
    String next = requireNonNullElse(http.queryParam("next"), "");
    return OWN_PATH.matcher(next).matches() ? next : "/";
  }

  private static boolean repeatsCsrf(Context http, Sessions.Session session) {
    return MessageDigest.isEqual(
        requireNonNullElse(http.header(CSRF_HEADER), "").getBytes(UTF_8),
        session.csrf().getBytes(UTF_8));
  }

  /** Another site must not sign a browser in under a name of its choosing. */
  private static boolean isFromElsewhere(Context http) {
    String site = http.header("Sec-Fetch-Site");
    String origin = http.header(Header.ORIGIN);
    return site != null
        ? !site.equals("same-origin")
        : origin != null && !origin.endsWith("://" + http.host());
  }

  private static void send(Context http, DomContent content) {
    http.contentType("text/html; charset=utf-8").result(content.render().getBytes(UTF_8));
  }
}
