package io.icelift.spark.sql;

import io.icelift.config.TableName;
import io.icelift.lake.declared.DeclaredTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.CommandExecutionMode;
import scala.Tuple2;

/** Reads what a CREATE TABLE would create, without running it. */
public final class TableStatement {
  private final V2CreateTablePlan plan;
  private final TableName name;

  private TableStatement(V2CreateTablePlan plan, TableName name) {
    this.plan = plan;
    this.name = name;
  }

  /** Empty unless the statement creates a table in one of the lake's catalogs. */
  public static Optional<TableStatement> of(
      SparkSession session, String sql, Set<String> catalogs) {
    LogicalPlan analyzed;
    try {
      analyzed =
          session
              .sessionState()
              .executePlan(
                  session.sessionState().sqlParser().parsePlan(sql), CommandExecutionMode.SKIP())
              .analyzed();
    } catch (ParseException e) {
      throw new IllegalArgumentException(e);
    }
    if (analyzed instanceof V2CreateTablePlan plan
        && plan.name() instanceof ResolvedIdentifier table
        && catalogs.contains(table.catalog().name())
        && table.identifier().namespace().length > 0) {
      return Optional.of(
          new TableStatement(
              plan,
              new TableName(
                  table.catalog().name(),
                  List.of(table.identifier().namespace()),
                  table.identifier().name())));
    }
    return Optional.empty();
  }

  public TableName name() {
    return name;
  }

  public DeclaredTable declared() {
    // A table that is made from a query allows NULL everywhere.
    Schema schema =
        SparkSchemaUtil.convert(
            plan instanceof CreateTable ? plan.tableSchema() : plan.tableSchema().asNullable());
    Transform[] partitioning = Scala.<Transform>list(plan.partitioning()).toArray(Transform[]::new);
    Map<String, String> properties = new HashMap<>();
    if (plan instanceof CreateTable create) {
      TableSpecBase spec = create.tableSpec();
      Scala.<Tuple2<String, String>>list(spec.properties())
          .forEach(property -> properties.put(property._1(), property._2()));
      if (spec.comment().isDefined()) {
        properties.put("comment", spec.comment().get());
      }
    }
    return DeclaredTable.of(
        name, schema, Spark3Util.toPartitionSpec(schema, partitioning), properties);
  }
}
