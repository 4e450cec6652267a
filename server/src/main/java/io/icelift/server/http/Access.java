package io.icelift.server.http;

import io.icelift.settings.ServerSettings.Role;
import io.javalin.security.RouteRole;
import org.jspecify.annotations.Nullable;

/**
 * Who may use a route. One that names no access is closed to all.
 *
 * @param least null for anyone, with or without a token
 */
public record Access(@Nullable Role least) implements RouteRole {
  public static final Access ANYONE = new Access(null);
  static final Access VIEWER = new Access(Role.VIEWER);
  static final Access EDITOR = new Access(Role.EDITOR);
}
