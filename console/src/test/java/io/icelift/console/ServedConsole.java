package io.icelift.console;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.RowChecker;
import io.icelift.engine.Cancellation;
import io.icelift.migration.ConfigSchema;
import io.icelift.processors.GeneralProcessor;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.run.ProcessorRegistry;
import io.icelift.run.RunListener;
import io.icelift.server.http.ApiServer;
import io.icelift.server.http.Routes;
import io.icelift.server.launch.Launcher;
import io.icelift.server.schema.SchemaService;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.store.ConfigStore;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The console in this process, over H2. Each role's token is its name and {@code -token}. */
final class ServedConsole implements AutoCloseable {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final WebConsole console;
  private final SchemaService schema;
  private final ApiServer server;

  final ScratchDatabase database = Server.H2.newDatabase();
  final ConfigStore store;

  /** Such as {@code GET /task}, for all that the console has added. */
  final List<String> routes = new ArrayList<>();

  /** A signed-in browser's headers. */
  record Session(String cookie, String csrf) {}

  ServedConsole(Path directory) throws IOException {
    Settings settings =
        SettingsFile.parse(
            Files.writeString(
                directory.resolve("icelift.yaml"),
                """
                config_db: {url: "%s", user: sa}
                catalogs: {iceberg: {type: hadoop, warehouse: "%s"}}
                server:
                  port: 0
                  tokens:
                    - {name: viewer, role: viewer, token: viewer-token}
                    - {name: editor, role: editor, token: editor-token}
                    - {name: admin, role: admin, token: admin-token}
                """
                    .formatted(database.url(), directory.resolve("warehouse"))));
    ClassLoader loader = getClass().getClassLoader();
    ConfigSchema.migrate(settings.configDb(), loader);
    store = ConfigStore.open(settings.configDb(), loader);
    ProcessorRegistry registry = new ProcessorRegistry(new GeneralProcessor(), Map.of(), loader);
    RowChecker checker =
        new RowChecker(
            settings,
            engine ->
                new EtlV2MainRunner(store, engine, registry, ZoneOffset.UTC, RunListener.NONE));
    console = new WebConsole(settings, store, new ConfigEditor(store, checker), loader);
    schema =
        new SchemaService(settings, store, Launcher.of(settings), new Cancellation(), line -> {});
    Routes listing =
        (config, authentication) ->
            config.events.handlerAdded(
                added -> {
                  if (!added.getPath().equals("*")) {
                    routes.add(added.getHttpMethod().name() + " " + added.getPath());
                  }
                });
    server = new ApiServer(settings.server(), store, schema, listing, console);
  }

  /** Takes the method and the address as one, and headers' names and values in turn. */
  HttpResponse<String> send(String route, String body, String... headers) {
    String[] parts = route.split(" ", 2);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server.url() + parts[1]))
            .method(parts[0], HttpRequest.BodyPublishers.ofString(body));
    request.header(
        "Content-Type",
        parts[1].startsWith("/v1") ? "application/json" : "application/x-www-form-urlencoded");
    return client
        .sendAsync(
            (headers.length == 0 ? request : request.headers(headers)).build(),
            HttpResponse.BodyHandlers.ofString())
        .join();
  }

  /** In the body, ~ stands for a double quote. */
  HttpResponse<String> call(String role, String route, String body) {
    return send(route, body.replace('~', '"'), "Authorization", "Bearer " + role + "-token");
  }

  Session signIn(String role) {
    String cookie =
        send("POST /sign-in", "token=" + role + "-token")
            .headers()
            .firstValue("Set-Cookie")
            .orElseThrow()
            .split(";")[0];
    String page = send("GET /tables", "", "Cookie", cookie).body();
    return new Session(
        cookie,
        Pattern.compile("[0-9a-f]{64}").matcher(page).results().findFirst().orElseThrow().group());
  }

  HttpResponse<String> browse(Session session, String route, String body) {
    return send(route, body, "Cookie", session.cookie(), "X-CSRF-Token", session.csrf());
  }

  @Override
  public void close() {
    server.close();
    console.close();
    schema.close();
    store.close();
    database.close();
  }
}
