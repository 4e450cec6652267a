package io.icelift.server.http;

import io.javalin.config.JavalinConfig;

/** More routes for the server. Each must name its {@link Access}. */
public interface Routes {
  void register(JavalinConfig config, Authentication authentication);
}
