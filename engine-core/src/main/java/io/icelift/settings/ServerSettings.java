package io.icelift.settings;

/** The {@code server} section of the settings. */
public record ServerSettings() {
  static final ServerSettings DEFAULT = new ServerSettings();

  static ServerSettings parse(Setting server) {
    server.allowing();
    return DEFAULT;
  }
}
