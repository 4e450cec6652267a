package io.icelift.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.EtlSubTaskConfig;
import io.icelift.LoadResult;
import io.icelift.SubTaskProcessor;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.Cancellation;
import io.icelift.engine.EngineTask;
import io.icelift.error.Problem;
import io.icelift.load.Loader;
import io.icelift.load.Preflight;
import io.icelift.load.RunContext;
import io.icelift.load.SessionResults;
import io.icelift.load.Watermarks;
import io.icelift.processors.AgingProcessor;
import io.icelift.processors.GeneralProcessor;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.watermark.Watermark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** A sub-task's row, built cell by cell and run through a processor, by default General. */
final class Job {
  private final ScratchDatabase source;
  private final Map<String, String> cells = new HashMap<>();
  private final Map<String, String> options = new TreeMap<>(Map.of("retries", "0"));
  private final Map<String, String> parameters = new HashMap<>();
  private final List<Job> siblings = new ArrayList<>();
  private LocalDate bizDate = LocalDate.of(2024, 3, 1);
  private String runId = "run";
  private String url;
  private String maxConnections;
  private String datasourceOptions;
  private final List<DatasourceRow> otherDatasources = new ArrayList<>();
  private Runnable beforePublish = () -> {};
  private Cancellation cancellation = new Cancellation();
  private SubTaskProcessor processor = new GeneralProcessor();
  private SparkEngine engine = TestLake.ENGINE;

  /** Copies the table into a namespace named after its database. */
  Job(ScratchDatabase source, String table) {
    this.source = source;
    this.url = source.url();
    set("main_code", "main").set("sub_code", table).set("source_table", table).into(table);
  }

  /** A job for the same target that has no source. */
  Job processedBy(SubTaskProcessor other) {
    Job job =
        new Job(source, "upkeep")
            .set("source_table", null)
            .set("target_table", target())
            .on(engine);
    job.processor = other;
    return job;
  }

  Job aging() {
    return processedBy(new AgingProcessor());
  }

  Job on(SparkEngine other) {
    engine = other;
    return this;
  }

  Job set(String column, String value) {
    cells.put(column, value);
    return this;
  }

  Job into(String table) {
    return set("target_table", "iceberg." + source.name() + "." + table);
  }

  Job incr(String column) {
    return set("incr_field", column);
  }

  Job sql(String customSql) {
    return set("custom_sql", customSql);
  }

  /** The same rows, by way of Spark SQL. */
  Job through(Route route, String writeMode) {
    return route == Route.COPY ? this : sql("SELECT * FROM ${source}").set("write_mode", writeMode);
  }

  Job option(String key, String yaml) {
    options.put(key, yaml);
    return this;
  }

  Job parameter(String name, String value) {
    parameters.put(name, value);
    return this;
  }

  Job on(String date) {
    bizDate = LocalDate.parse(date);
    return this;
  }

  Job url(String other) {
    url = other;
    return this;
  }

  Job maxConnections(int most) {
    maxConnections = Integer.toString(most);
    return this;
  }

  Job datasourceOptions(String yaml) {
    datasourceOptions = yaml;
    return this;
  }

  Job datasource(String name, ScratchDatabase database) {
    otherDatasources.add(new DatasourceRow(name, database.url(), database.user(), "", null, null));
    return this;
  }

  Job beside(Job sibling) {
    siblings.add(sibling);
    sibling.siblings.add(this);
    return this;
  }

  /** Runs once, between staging and publishing. */
  Job beforePublish(Runnable action) {
    beforePublish = action;
    return this;
  }

  Job cancelledBy(Cancellation next) {
    cancellation = next;
    return this;
  }

  String target() {
    return cells.get("target_table");
  }

  Table table() {
    return TestLake.CATALOG.loadTable(config().target().identifier());
  }

  /** The target's rows, as stock Iceberg reads them. */
  List<String> rows(String columns) {
    return TestLake.sql("SELECT " + columns + " FROM " + target());
  }

  /** Data and delete files on disk that no snapshot has. */
  List<String> strayFiles() {
    Path data = TestLake.WAREHOUSE.resolve(source.name()).resolve(config().target().table());
    if (!Files.exists(data)) {
      return List.of();
    }
    Set<String> known =
        TestLake.CATALOG.tableExists(config().target().identifier())
            ? Set.copyOf(TestLake.sql("SELECT file_path FROM " + target() + ".all_files"))
            : Set.of();
    try (Stream<Path> files = Files.walk(data)) {
      return files
          .map(Path::toString)
          .filter(file -> file.endsWith(".parquet") && !known.contains(file))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Job runId(String id) {
    runId = id;
    return this;
  }

  LoadResult run() {
    return run(false, null, null);
  }

  void forced() {
    process(
        new RunContext(
            runId, 1, TestLake.ZONE, bizDate, parameters, false, null, null, false, true));
  }

  LoadResult fullRefresh() {
    return run(true, null, null);
  }

  LoadResult backfill(String from, String to) {
    return run(false, from, to);
  }

  Watermark setWatermark(String value) {
    try (EngineTask task = TestLake.ENGINE.open(config().key(), datasources(), cancellation)) {
      return Watermarks.set(task, config(), value, context(false, null, null));
    }
  }

  Optional<Watermark> watermark() {
    try (EngineTask task = TestLake.ENGINE.open(config().key(), datasources(), cancellation)) {
      return Watermarks.show(task, config());
    }
  }

  /** Validates the row as a run does, and gives all that its session did. */
  SessionResults process() {
    return validated(context(false, null, null));
  }

  SessionResults dryRun() {
    return validated(
        new RunContext(
            runId, 1, TestLake.ZONE, bizDate, parameters, false, null, null, true, false));
  }

  private SessionResults validated(RunContext run) {
    List<Problem> problems = processor.validate(config());
    if (!problems.isEmpty()) {
      throw Problem.failure(problems);
    }
    return process(run);
  }

  private LoadResult run(boolean fullRefresh, String from, String to) {
    return process(context(fullRefresh, from, to)).loads().stream().findFirst().orElse(null);
  }

  private SessionResults process(RunContext run) {
    EtlSubTaskConfig config = config();
    Preflight preflight =
        new Preflight(
            run, Stream.concat(Stream.of(this), siblings.stream()).map(Job::config).toList());
    Loader.Supervisor supervisor =
        new Loader.Supervisor() {
          @Override
          public void progress(String activity) {}

          @Override
          public void record(AppliedTable table) {}

          @Override
          public void beforeWrite() {
            Runnable once = beforePublish;
            beforePublish = () -> {};
            once.run();
          }
        };
    try (Loader loader =
        new Loader(engine, config.key(), datasources(), preflight, cancellation, supervisor)) {
      processor.execute(loader, config);
      return loader.results();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private RunContext context(boolean fullRefresh, String from, String to) {
    return new RunContext(
        runId, 1, TestLake.ZONE, bizDate, parameters, fullRefresh, from, to, false, false);
  }

  private Datasources datasources() {
    return new Datasources(
        Stream.concat(
                Stream.of(
                    new DatasourceRow(
                        "shop", url, source.user(), "", maxConnections, datasourceOptions)),
                otherDatasources.stream())
            .toList());
  }

  SubRow row() {
    String yaml =
        options.entrySet().stream()
            .map(option -> option.getKey() + ": " + option.getValue())
            .collect(joining("\n"));
    return new SubRow(
        cells.get("sub_code"),
        cells.get("main_code"),
        cells.get("source_table"),
        target(),
        cells.get("incr_field"),
        cells.get("custom_sql"),
        cells.get("processor"),
        cells.get("task_status"),
        null,
        cells.get("depends_on"),
        null,
        cells.get("source_db"),
        cells.get("key_fields"),
        cells.get("write_mode"),
        cells.get("partition_by"),
        yaml);
  }

  private EtlSubTaskConfig config() {
    MainTask main =
        MainTask.parse(
                new MainRow(cells.get("main_code"), null, "shop", null, null, null, null, null))
            .orElseThrow();
    SubTaskParser.Parsed parsed =
        new SubTaskParser(main, datasources(), engine.catalogs()).parse(row());
    assertThat(parsed.problems()).isEmpty();
    return parsed.config();
  }
}
