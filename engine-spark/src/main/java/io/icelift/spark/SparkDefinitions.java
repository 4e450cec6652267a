package io.icelift.spark;

import static java.util.stream.Collectors.joining;

import io.icelift.config.TableName;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.TableOutlook;
import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.lake.schema.Backfill;
import io.icelift.lake.schema.Change;
import io.icelift.lake.schema.TablePlan;
import io.icelift.spark.sql.StatementChecks;
import io.icelift.spark.sql.TableStatement;
import io.icelift.spark.sql.TaskSql;
import io.icelift.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Catalog;

/** Creates tables from SQL, and applies declared ones. */
final class SparkDefinitions {
  private final Catalogs catalogs;
  private final ZoneId zone;
  private final SparkJobs jobs;
  private final TaskSql sql;

  SparkDefinitions(Catalogs catalogs, ZoneId zone, SparkJobs jobs, TaskSql sql) {
    this.catalogs = catalogs;
    this.zone = zone;
    this.jobs = jobs;
    this.sql = sql;
  }

  static List<DeclaredTable> read(String yaml, Catalogs catalogs, ZoneId zone) {
    return new TableYaml(catalogs.names(), zone).read(List.of(new TableFile("The YAML", yaml)));
  }

  /** Runs each job of a backfill as a Spark task. */
  static Backfill.Workers backfillOn(SparkJobs jobs) {
    return work ->
        jobs.run(
            "fill in defaults",
            () -> Rdds.collect(Rdds.of(jobs.context(), work), job -> job.next().run()));
  }

  void create(String statement, Consumer<String> remarks) {
    try {
      createOnce(statement, remarks);
    } catch (IceliftException e) {
      if (e.fault() != Fault.EXTERNAL && e.fault() != Fault.CONFIG) {
        throw e;
      }
      // Despite IF NOT EXISTS, catalogs fail the slower of two who create the same thing.
      createOnce(statement, remarks);
    }
  }

  Optional<List<TableOutlook>> foresee(String statement) {
    return jobs.run(
        "run the SQL",
        () -> {
          if (!(Statement.of(statement) instanceof Statement.Create)) {
            return StatementChecks.analyseIfOnRows(sql.session(), statement)
                ? Optional.of(List.of())
                : Optional.empty();
          }
          return Optional.of(
              TableStatement.of(sql.session(), statement, catalogs.names())
                  .map(this::outlook)
                  .stream()
                  .toList());
        });
  }

  List<TableOutlook> foreseeDeclared(String yaml) {
    return plans(yaml).stream()
        .map(
            plan ->
                new TableOutlook(
                    plan.declared().name(),
                    plan.changes().isEmpty() ? null : plan.declared().schema(),
                    plan.describe(plan.changes())))
        .toList();
  }

  void declare(String yaml, WritePermit permit, Consumer<AppliedTable> applied) {
    for (TablePlan plan : plans(yaml)) {
      permit.check().run();
      List<String> made = plan.describe(plan.apply(backfillOn(jobs)));
      if (!made.isEmpty()) {
        applied.accept(new AppliedTable(plan.declared().name(), made, plan.declared().yaml()));
      }
    }
  }

  private TableOutlook outlook(TableStatement table) {
    TableName name = table.name();
    Catalog catalog = catalogs.get(name.catalog());
    if (!catalog.tableExists(name.identifier())) {
      return new TableOutlook(name, table.declared().schema(), List.of("Create the table"));
    }
    List<Change> differences =
        TablePlan.differences(table.declared(), catalog.loadTable(name.identifier()));
    return new TableOutlook(
        name,
        null,
        differences.isEmpty()
            ? List.of()
            : List.of(
                "It exists, and stays as it is. To match the statement it would need: "
                    + describe(differences)));
  }

  /** Throws if any change is refused. */
  private List<TablePlan> plans(String yaml) {
    List<TablePlan> plans =
        read(yaml, catalogs, zone).stream()
            .map(table -> TablePlan.of(catalogs.get(table.name().catalog()), table))
            .toList();
    if (plans.stream().anyMatch(TablePlan::isRefused)) {
      throw new IceliftException(
          Fault.CONFIG,
          plans.stream()
              .filter(TablePlan::isRefused)
              .map(TablePlan::refusals)
              .collect(joining("\n", "No table was changed.\n", "")));
    }
    return plans;
  }

  private void createOnce(String statement, Consumer<String> remarks) {
    jobs.execute(
        "run the SQL",
        () -> {
          TableStatement table =
              TableStatement.of(sql.session(), statement, catalogs.names()).orElse(null);
          if (table == null) {
            sql.statement(statement);
            return;
          }
          TableName name = table.name();
          Catalog catalog = catalogs.get(name.catalog());
          if (catalog.tableExists(name.identifier())) {
            List<Change> differences =
                TablePlan.differences(table.declared(), catalog.loadTable(name.identifier()));
            if (!differences.isEmpty()) {
              remarks.accept(
                  name
                      + " exists, and was left as it is. To match the statement it would need: "
                      + describe(differences));
            }
          } else {
            Catalogs.createNamespace(catalog, name);
            sql.statement(statement);
            remarks.accept("Created " + name + ".");
          }
        });
  }

  private static String describe(List<Change> changes) {
    return changes.stream().map(Change::description).collect(joining(". ", "", "."));
  }
}
