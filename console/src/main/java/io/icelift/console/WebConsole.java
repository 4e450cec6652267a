package io.icelift.console;

import io.icelift.authoring.ConfigEditor;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Edits;
import io.icelift.console.action.Launches;
import io.icelift.console.action.Rehearsals;
import io.icelift.console.action.Runs;
import io.icelift.console.action.Sources;
import io.icelift.console.action.Tables;
import io.icelift.console.action.Tasks;
import io.icelift.console.action.Versions;
import io.icelift.console.api.Api;
import io.icelift.console.page.DatasourcesPage;
import io.icelift.console.page.HistoryPage;
import io.icelift.console.page.LaunchPage;
import io.icelift.console.page.OnboardingPage;
import io.icelift.console.page.OverviewPage;
import io.icelift.console.page.RunPage;
import io.icelift.console.page.SubTaskPage;
import io.icelift.console.page.TablePage;
import io.icelift.console.page.TablesPage;
import io.icelift.console.page.TaskPage;
import io.icelift.console.page.TaskSettingsPage;
import io.icelift.console.page.UndoDialog;
import io.icelift.console.web.Site;
import io.icelift.engine.Cancellation;
import io.icelift.lake.Catalogs;
import io.icelift.server.http.Authentication;
import io.icelift.server.http.Routes;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.Previewer;
import io.icelift.server.undo.UndoService;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.javalin.config.JavalinConfig;
import java.time.Clock;
import java.time.ZoneId;

/** Adds the console and its API to a server. Closing it stops the runs that it has started. */
public final class WebConsole implements Routes, AutoCloseable {
  private final Settings settings;
  private final Catalogs catalogs;
  private final Cancellation stop = new Cancellation();
  private final Actions actions;

  /** It does not close the store. The class loader sees the catalogs' drivers. */
  public WebConsole(
      Settings settings, ConfigStore store, ConfigEditor editor, ClassLoader drivers) {
    this.settings = settings;
    this.catalogs = Catalogs.of(settings, drivers);
    ZoneId zone = settings.timezone();
    Launches launches = new Launches(store, Launcher.ofTasks(settings, store), stop);
    Edits edits = new Edits(store, editor);
    this.actions =
        new Actions(
            new Tasks(store, editor, Clock.system(zone)),
            edits,
            new Versions(store, editor),
            new Rehearsals(store, edits, new Previewer(settings), stop),
            launches,
            new Runs(store, launches, new UndoService(store, catalogs, zone, waiting -> {})),
            new Tables(store, catalogs),
            new Sources(store, editor, zone, catalogs));
  }

  @Override
  public void register(JavalinConfig config, Authentication authentication) {
    new Api(actions).register(config.routes);
    Site site = new Site(config.routes, authentication, settings.timezone());
    new OverviewPage(actions).register(site);
    new TaskPage(actions).register(site);
    new TaskSettingsPage(actions).register(site);
    new SubTaskPage(actions).register(site);
    new LaunchPage(actions).register(site);
    new RunPage(actions).register(site);
    new UndoDialog(actions).register(site);
    new HistoryPage(actions).register(site);
    new TablesPage(actions).register(site);
    new TablePage(actions).register(site);
    new OnboardingPage(actions).register(site);
    new DatasourcesPage(actions).register(site);
  }

  @Override
  public void close() {
    stop.cancel("The server is stopping.");
    actions.launches().awaitAll();
    catalogs.close();
  }
}
