package io.icelift.console.web;

import static io.icelift.console.html.Ui.NOTHING;
import static j2html.TagCreator.span;
import static java.util.Objects.requireNonNull;

import io.icelift.console.api.Requests;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One request for a page: who asks, for what, and in which language and zone they read the answer.
 */
public final class Visit {
  private static final Pattern PLACE = Pattern.compile("\\{(\\d)}");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);

  private final Context http;
  private final Sessions.@Nullable Session session;
  private final Language language;
  private final ZoneId zone;

  Visit(Context http, Sessions.@Nullable Session session, Language language, ZoneId zone) {
    this.http = http;
    this.session = session;
    this.language = language;
    this.zone = zone;
  }

  public Token caller() {
    return requireNonNull(session).token();
  }

  public boolean may(Role least) {
    return session != null && session.token().has(least);
  }

  /** The request that the form, or the query string, makes. */
  public <R extends Record> R asks(Class<R> type) {
    return Requests.of(type, fields());
  }

  /** Null if it is missing or blank. */
  public @Nullable String field(String name) {
    return fields().getOrDefault(name, List.of()).stream()
        .filter(it -> !it.isBlank())
        .findFirst()
        .orElse(null);
  }

  public String required(String name) {
    return Optional.ofNullable(field(name))
        .orElseThrow(() -> new IceliftException(Fault.USAGE, "Give a value for " + name + "."));
  }

  /** This page's address. */
  public String here() {
    return http.path() + (http.queryString() == null ? "" : "?" + http.queryString());
  }

  /** Sends the browser to another page. */
  public DomContent goTo(String address) {
    if (http.header(Site.FROM_HTMX) == null) {
      http.redirect(address, HttpStatus.SEE_OTHER);
    } else {
      http.header("HX-Redirect", address);
    }
    return NOTHING;
  }

  /** The text in the visitor's language, with the values in place of {0}, {1} and so on. */
  public String say(String english, Object... values) {
    return PLACE
        .matcher(language.translations().getOrDefault(english, english))
        .replaceAll(
            place ->
                Matcher.quoteReplacement(String.valueOf(values[Integer.parseInt(place.group(1))])));
  }

  public String time(Instant moment) {
    return TIME.format(moment.atZone(zone));
  }

  /** How long ago or ahead it is, with the time itself under the pointer. */
  public DomContent when(Instant moment) {
    Duration age = Duration.between(moment, Instant.now());
    Duration far = age.abs();
    String span =
        far.toHours() < 1
            ? say("{0} min", far.toMinutes())
            : far.toDays() < 2 ? say("{0} h", far.toHours()) : say("{0} days", far.toDays());
    String words =
        far.toMinutes() < 1
            ? say("just now")
            : age.isNegative() ? say("in {0}", span) : say("{0} ago", span);
    return span(words).withTitle(time(moment)).withClass("nowrap");
  }

  Context http() {
    return http;
  }

  Optional<Sessions.Session> session() {
    return Optional.ofNullable(session);
  }

  Language language() {
    return language;
  }

  ZoneId zone() {
    return zone;
  }

  private Map<String, List<String>> fields() {
    return http.method().equals(HandlerType.GET) ? http.queryParamMap() : http.formParamMap();
  }
}
