package io.icelift.trino;

import io.icelift.config.Datasources;
import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.config.TaskOptions;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.EngineTask;
import io.icelift.engine.Forecast;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.QueryShape;
import io.icelift.engine.Rehearsal;
import io.icelift.engine.SourceTable;
import io.icelift.engine.StagedLoad;
import io.icelift.engine.TargetTable;
import io.icelift.engine.WritePermit;
import io.icelift.error.Problem;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Provenance;
import io.icelift.load.Columns;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.sql.FilledSql;
import io.icelift.sql.SqlSyntax;
import io.icelift.store.Ledger;
import io.icelift.trino.load.Previews;
import io.icelift.trino.load.Scratch;
import io.icelift.trino.load.TrinoStagedLoad;
import io.icelift.trino.source.DatabaseSource;
import io.icelift.trino.source.LakeSource;
import io.icelift.trino.source.Queries;
import io.icelift.trino.source.TrinoSource;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TableMention;
import io.icelift.trino.sql.Words;
import io.icelift.trino.table.Aging;
import io.icelift.trino.table.TableView;
import io.icelift.trino.table.TrinoTarget;
import io.icelift.watermark.Mark;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One sub-task's work on Trino. */
final class TrinoTask implements EngineTask {
  private final TaskKey key;
  private final Session session;
  private final Ledger ledger;
  private final Queries queries;
  private final List<Flow> flows = new ArrayList<>();

  TrinoTask(TaskKey key, Session session, Ledger ledger, Datasources datasources) {
    this.key = key;
    this.session = session;
    this.ledger = ledger;
    this.queries = new Queries(session, datasources);
  }

  /** A namespace is a schema there. */
  static String inTrinosWords(String sql) {
    return sql.replaceFirst("(?i)^(CREATE\\s+)(NAMESPACE|DATABASE)\\b", "$1SCHEMA");
  }

  @Override
  public void execute(String sql) {
    String statement = queries.resolve(inTrinosWords(sql));
    Set<Dataset> written = queries.tables(sql, true);
    for (Dataset table : written) {
      statement = scratchOf(TableName.of(table.parts())).takeOverFor(session, statement);
    }
    session.execute("run the SQL", statement);
    written.forEach(
        table -> flows.add(new Flow(table, Provenance.ofTables(queries.tables(sql, false)))));
  }

  @Override
  public List<Flow> statementFlows() {
    return List.copyOf(flows);
  }

  @Override
  public void create(String sql, Consumer<String> remarks) {
    Words words = Words.of(sql);
    Optional<TableName> table =
        TableMention.in(words).stream()
            .filter(it -> it.written() && it.name().size() == 3)
            .map(it -> TableName.of(it.name()))
            .findFirst();
    if (table.isEmpty()) {
      execute(sql);
    } else if (TableView.read(session, table.get()).isPresent()) {
      remarks.accept(table.get() + " exists, and was left as it is.");
    } else {
      session.tidy(
          "create " + table.get(),
          "CREATE SCHEMA IF NOT EXISTS "
              + SqlSyntax.TRINO.quoteName(table.get().parts().subList(0, 2)));
      execute(sql);
      remarks.accept("Created " + table.get() + ".");
    }
  }

  @Override
  public void declare(String yaml, WritePermit permit, Consumer<AppliedTable> applied) {
    throw Limits.noDeclarations();
  }

  @Override
  public void takeOver(TableName target, WritePermit permit) {
    scratchOf(target).takeOver(session, permit);
  }

  @Override
  public SourceTable source(SourceRef source, TaskOptions options) {
    hideValuesFor(options);
    if (source instanceof SourceRef.Database table) {
      return DatabaseSource.open(session, table.datasource(), table.name(), options);
    }
    if (source instanceof SourceRef.Lake lake) {
      return LakeSource.open(session, lake.name());
    }
    throw Limits.noShards(source).failure();
  }

  @Override
  public QueryShape describe(FilledSql sql, @Nullable SourceTable source, TaskOptions options) {
    hideValuesFor(options);
    return queries.describe(sql, (TrinoSource) source, options);
  }

  @Override
  public TargetTable target(TableName name) {
    return TrinoTarget.read(session, ledger, name);
  }

  @Override
  public StagedLoad stage(LoadPlan plan) {
    Limits.check(plan);
    return TrinoStagedLoad.stage(session, plan, queries);
  }

  @Override
  public Forecast forecast(LoadPlan plan) {
    Limits.check(plan);
    return new Previews(session, plan, queries).forecast();
  }

  @Override
  public Rehearsal rehearse(LoadPlan plan, int rows) {
    Limits.check(plan);
    return new Previews(session, plan, queries).rehearse(rows);
  }

  @Override
  public List<TableName> tables(String catalog, List<String> namespace) {
    return session.list(
        "list the tables of " + catalog + "." + String.join(".", namespace),
        "SELECT table_name FROM %s.information_schema.tables WHERE table_schema = %s AND table_type = 'BASE TABLE'"
            .formatted(Sql.name(catalog), Sql.text(Columns.fold(String.join(".", namespace)))),
        row -> new TableName(catalog, namespace, row.getString(1)));
  }

  @Override
  public Instant evaluateTime(String expression) {
    String instant = Sql.cast("(" + expression + ")", Types.TimestampType.withZone());
    return session
        .one(
            "evaluate " + expression,
            "SELECT " + Sql.markText(instant, Mark.Kind.INSTANT),
            row -> Optional.ofNullable(Sql.mark(row.getString(1), Mark.Kind.INSTANT)))
        .map(mark -> mark.toLocalDateTime().toInstant(ZoneOffset.UTC))
        .orElseThrow(
            () -> new Problem("custom_sql", expression, "is NULL. Write a time.").failure());
  }

  @Override
  public MaintenanceResult maintain(TableName table, Maintenance operation, WritePermit permit) {
    return new Aging(session, TrinoTarget.read(session, ledger, table), permit).run(operation, key);
  }

  @Override
  public void close() {
    session.close();
  }

  private Scratch scratchOf(TableName target) {
    return Scratch.of(session.server().settings().scratchSchema(), key, target);
  }

  private void hideValuesFor(TaskOptions options) {
    if (!options.columnOptions().masks().isEmpty()) {
      session.hideValues();
    }
  }
}
