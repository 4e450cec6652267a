package io.icelift.run;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.Datasources;
import io.icelift.config.Names;
import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.config.TaskOptions;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.LoadState;
import io.icelift.engine.Observation;
import io.icelift.engine.QueryShape;
import io.icelift.engine.SchemaChange;
import io.icelift.engine.SourceDescription;
import io.icelift.engine.SourceTable;
import io.icelift.engine.StagedLoad;
import io.icelift.engine.TableShape;
import io.icelift.engine.TargetTable;
import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Provenance;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.sql.FilledSql;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** An engine whose every source has three rows, and whose SQL names the tables that it uses. */
final class FakeEngine implements Engine {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

  /** Sub codes, as they publish or run a statement. */
  final List<String> writes = new CopyOnWriteArrayList<>();

  final List<String> statements = new CopyOnWriteArrayList<>();

  /** What every sub-task says that its statements wrote. */
  volatile List<Flow> statementFlows = List.of();

  /** What happens while a sub-task stages or publishes, by sub code. */
  final Map<String, Consumer<Cancellation>> onStage = new ConcurrentHashMap<>();

  final Map<String, Consumer<Cancellation>> onPublish = new ConcurrentHashMap<>();
  final AtomicInteger parses = new AtomicInteger();
  volatile Runnable onParse = () -> {};
  volatile Runnable starting = () -> {};

  @Override
  public String identifier() {
    starting.run();
    return "application_1_1";
  }

  @Override
  public Set<String> catalogs() {
    return Set.of("lake");
  }

  @Override
  public TableUse tablesOf(List<String> sql) {
    onParse.run();
    parses.incrementAndGet();
    String text = String.join(" ", sql);
    if (text.contains("garbage")) {
      throw new IceliftException(Fault.CONFIG, "syntax error at garbage.");
    }
    return new TableUse(tablesAfter("FROM", text), tablesAfter("(?:INTO|TABLE)", text));
  }

  @Override
  public Set<TableName> tablesDeclaredIn(String yaml) {
    return Set.of();
  }

  @Override
  public EngineTask open(TaskKey task, Datasources datasources, Cancellation cancellation) {
    return new Task(task.subCode(), cancellation);
  }

  @Override
  public void close() {}

  private static Set<TableName> tablesAfter(String keyword, String sql) {
    return Pattern.compile(keyword + " (\\w+\\.\\w+\\.\\w+)")
        .matcher(sql)
        .results()
        .map(match -> TableName.of(Names.dotted(match.group(1))))
        .collect(toSet());
  }

  private final class Task implements EngineTask, SourceTable {
    private final String code;
    private final Cancellation cancellation;

    Task(String code, Cancellation cancellation) {
      this.code = code;
      this.cancellation = cancellation;
    }

    @Override
    public void execute(String sql) {
      onStage.getOrDefault(code, it -> {}).accept(cancellation);
      statements.add(sql);
      writes.add(code);
    }

    @Override
    public List<Flow> statementFlows() {
      return statementFlows;
    }

    @Override
    public SourceTable source(SourceRef source, TaskOptions options) {
      return this;
    }

    @Override
    public SourceDescription description() {
      return new SourceDescription("source", SCHEMA, List.of("id"), null, Map.of());
    }

    @Override
    public List<Dataset> datasets() {
      return List.of(new Dataset(List.of("crm", "db", "t")));
    }

    @Override
    public Observation observe(String column, Window window, Watermark previous) {
      Mark largest = new Mark(Mark.Kind.INTEGER, 3);
      return new Observation.Database(largest, largest, Instant.now(), Duration.ZERO);
    }

    @Override
    public QueryShape describe(FilledSql sql, SourceTable source, TaskOptions options) {
      return new QueryShape(
          SCHEMA,
          Map.of(),
          Map.of(),
          Set.of(),
          false,
          null,
          false,
          true,
          true,
          Provenance.ofTables(
              tablesAfter("FROM", sql.text()).stream().map(Dataset::of).collect(toSet())));
    }

    @Override
    public TargetTable target(TableName name) {
      return new MissingTarget(name);
    }

    @Override
    public StagedLoad stage(LoadPlan plan) {
      onStage.getOrDefault(code, it -> {}).accept(cancellation);
      return new StagedLoad() {
        @Override
        public Counts counts() {
          return new Counts(3, 2, 1, 0, 3L);
        }

        @Override
        public Long publish() {
          onPublish.getOrDefault(code, it -> {}).accept(cancellation);
          writes.add(code);
          return 77L;
        }

        @Override
        public List<String> notes() {
          return List.of();
        }

        @Override
        public void keepUp(WritePermit permit, Consumer<MaintenanceResult> results) {}

        @Override
        public void close() {}
      };
    }

    @Override
    public void create(String sql, Consumer<String> remarks) {
      execute(sql);
    }

    @Override
    public void declare(String yaml, WritePermit permit, Consumer<AppliedTable> applied) {
      applied.accept(
          new AppliedTable(
              TableName.of(List.of("lake", "ods", code)), List.of("Add column n"), yaml));
    }

    @Override
    public List<TableName> tables(String catalog, List<String> namespace) {
      return List.of();
    }

    @Override
    public Instant evaluateTime(String expression) {
      return Instant.parse(expression);
    }

    @Override
    public MaintenanceResult maintain(TableName table, Maintenance operation, WritePermit permit) {
      if (!permit.dryRun()) {
        permit.check().run();
        writes.add(code);
      }
      return new MaintenanceResult(
          table.toString(),
          MaintenanceResult.Action.EXPIRE_SNAPSHOTS,
          permit.dryRun(),
          0,
          1,
          2,
          300,
          0,
          0,
          List.of("a", "b"),
          null);
    }

    @Override
    public void close() {}
  }

  private record MissingTarget(TableName name) implements TargetTable {
    @Override
    public Schema schema() {
      return null;
    }

    @Override
    public boolean hasRows() {
      return false;
    }

    @Override
    public LoadState state(TaskKey task) {
      return null;
    }

    @Override
    public SchemaChange changeFor(TableShape shape) {
      return new SchemaChange(shape, shape.columns(), List.of());
    }

    @Override
    public void saveState(TaskKey task, LoadState state) {
      throw new UnsupportedOperationException("The table does not exist");
    }
  }
}
