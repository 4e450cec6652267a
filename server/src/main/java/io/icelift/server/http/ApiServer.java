package io.icelift.server.http;

import static java.util.Objects.requireNonNullElse;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.LakeFailures;
import io.icelift.server.schema.SchemaService;
import io.icelift.settings.ServerSettings;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.ConfigStore;
import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The HTTP side of {@code icelift serve}. */
public final class ApiServer implements AutoCloseable {
  private static final Duration LONGEST_STOP = Duration.ofSeconds(25);
  private static final int TOKEN_BYTES = 24;

  private final Javalin javalin;
  private final String host;
  private final @Nullable String generatedToken;

  /**
   * Listens until it is closed. With no token in the settings, it makes one and stays on loopback.
   */
  public ApiServer(
      ServerSettings settings, ConfigStore store, SchemaService schema, Routes... more) {
    generatedToken = settings.tokens().isEmpty() ? newToken() : null;
    host = generatedToken == null ? settings.host() : ServerSettings.LOOPBACK;
    List<Token> tokens =
        generatedToken == null
            ? settings.tokens()
            : List.of(new Token("generated", Role.ADMIN, generatedToken));
    javalin =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.jetty.modifyServer(server -> server.setStopTimeout(LONGEST_STOP.toMillis()));
              ErrorReplies.register(config);
              Authentication authentication = new Authentication(tokens, InstantSource.system());
              authentication.register(config.routes);
              Metrics metrics = new Metrics();
              metrics.register(config);
              new Health(store::mainCodes).register(config.routes);
              new SchemaRoutes(schema, metrics).register(config.routes);
              for (Routes routes : more) {
                routes.register(config, authentication);
              }
            });
    try {
      javalin.start(host, settings.port());
    } catch (JavalinException e) {
      throw new IceliftException(
          Fault.USAGE,
          LakeFailures.of(
                      "listen on " + host + ", port " + settings.port(),
                      requireNonNullElse(e.getCause(), e))
                  .getMessage()
              + ". Choose another port with --port, or check server.host and server.port in the settings.",
          e);
    }
  }

  public String url() {
    return "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + javalin.port();
  }

  /** Null if the settings have tokens. */
  public @Nullable String generatedToken() {
    return generatedToken;
  }

  /** Waits for the requests that are under way. */
  @Override
  public void close() {
    javalin.stop();
  }

  private static String newToken() {
    byte[] bytes = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
