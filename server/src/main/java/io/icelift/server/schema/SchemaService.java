package io.icelift.server.schema;

import io.icelift.config.TableName;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.LakeFailures;
import io.icelift.lake.TableEdit;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.TableExport;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.lake.schema.TablePlan;
import io.icelift.server.launch.Launcher;
import io.icelift.server.schema.SchemaReply.TableChange;
import io.icelift.server.schema.SchemaReply.Verdict;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.store.SchemaApplyRow;
import io.icelift.store.SchemaStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Validates and applies batches of table files. It starts no Spark. Thread-safe. */
public final class SchemaService implements AutoCloseable {
  private static final int PLANNERS = 8;

  private final Catalogs catalogs;
  private final TableYaml yaml;
  private final SchemaStore store;
  private final Applier applier;
  private final Purger purger;
  private final ExecutorService planners;

  /**
   * Catalogs and drivers are loaded through the calling thread's context class loader.
   *
   * @param cancellation stops backfills, and batches between two tables
   * @param progress is told when something slow begins
   */
  public SchemaService(
      Settings settings,
      ConfigStore store,
      Launcher launcher,
      Cancellation cancellation,
      Consumer<String> progress) {
    ClassLoader plugins = Thread.currentThread().getContextClassLoader();
    this.catalogs = Catalogs.of(settings, plugins);
    this.yaml = new TableYaml(catalogs.names(), settings.timezone());
    this.store = new SchemaStore(store);
    this.applier = new Applier(this.store, catalogs, launcher, cancellation, progress);
    this.purger = new Purger(this.store, catalogs, cancellation);
    this.planners =
        Executors.newFixedThreadPool(
            PLANNERS,
            work -> {
              Thread thread = Threads.named("icelift-schema").newThread(work);
              thread.setContextClassLoader(plugins);
              return thread;
            });
  }

  /** Writes nothing. */
  public SchemaReply validate(List<TableFile> files) {
    return withPlans(files, Replies::validated);
  }

  /** Applies nothing unless the whole batch is valid. Waits for any backfill. */
  public SchemaReply apply(List<TableFile> files, Caller caller) {
    return withPlans(
        files, (plans, changes) -> Replies.applied(applier.apply(plans, caller), changes));
  }

  public String export(String table) {
    TableName name = name(table);
    TableEdit found =
        TableEdit.of(catalogs.get(name.catalog()), name).orElseThrow(() -> noSuchTable(name));
    return TableExport.of(name, found.table());
  }

  /** Takes no tables for all managed ones, and no caller for a dry run. */
  public SchemaReply purge(List<String> tables, Duration grace, @Nullable Caller caller) {
    return purger.purge(tables.stream().map(this::name).distinct().toList(), grace, caller);
  }

  /** Newest first. Takes null for all tables. */
  public List<SchemaApplyRow> history(@Nullable String table, int limit) {
    return store.latest(table == null ? null : name(table), limit);
  }

  @Override
  public void close() {
    planners.shutdown();
    catalogs.close();
  }

  static IceliftException noSuchTable(TableName name) {
    return new IceliftException(Fault.USAGE, "There is no table " + name + ". Check its name.");
  }

  private SchemaReply withPlans(
      List<TableFile> files, BiFunction<List<TablePlan>, List<TableChange>, SchemaReply> next) {
    List<DeclaredTable> tables;
    try {
      tables = yaml.read(files);
    } catch (IceliftException e) {
      return SchemaReply.of(Verdict.INVALID, e.getMessage());
    }
    try {
      List<TablePlan> plans = plan(tables);
      return next.apply(plans, describe(plans));
    } catch (IceliftException e) {
      if (e.fault() == Fault.INTERNAL) {
        throw e;
      }
      return SchemaReply.of(
          e.fault() == Fault.CONFIG ? Verdict.INVALID : Verdict.FAILED,
          e.getMessage() + "\nNo table was changed.");
    }
  }

  private List<TablePlan> plan(List<DeclaredTable> tables) {
    List<CompletableFuture<TablePlan>> plans =
        tables.stream()
            .map(
                table ->
                    CompletableFuture.supplyAsync(
                        () -> TablePlan.of(catalogs.get(table.name().catalog()), table), planners))
            .toList();
    try {
      return plans.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      plans.forEach(plan -> plan.cancel(false));
      throw LakeFailures.of("plan the changes", e);
    }
  }

  private List<TableChange> describe(List<TablePlan> plans) {
    List<TableName> changed =
        plans.stream()
            .filter(plan -> !plan.changes().isEmpty())
            .map(plan -> plan.declared().name())
            .toList();
    Impact impact =
        new Impact(changed.isEmpty() ? List.of() : store.tasks(), catalogs.names(), changed);
    return plans.stream()
        .flatMap(plan -> impact.describe(plan.declared().name(), plan.changes()).stream())
        .toList();
  }

  private TableName name(String text) {
    try {
      return yaml.name(text);
    } catch (IllegalArgumentException e) {
      throw new IceliftException(Fault.USAGE, "'" + text + "': " + e.getMessage(), e);
    }
  }
}
