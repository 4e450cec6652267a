package io.icelift.spark.sql;

import io.icelift.engine.QueryShape;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import io.icelift.sql.FilledSql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.types.StructField;

/** Tells what a query gives, without running it. */
public final class QueryInspector {
  private QueryInspector() {}

  public static QueryShape inspect(Dataset<Row> query, List<FilledSql.Place> variables) {
    return QueryFlow.shapeOf(query.queryExecution().analyzed(), schemaOf(query), variables);
  }

  /** Spark runs a command as soon as it has analysed it, and planning must write nothing. */
  static void requireQuery(SparkSession session, String sql) {
    try {
      Scala.walk(
          session.sessionState().sqlParser().parsePlan(sql),
          node -> {
            if (node instanceof Command || node instanceof ParsedStatement) {
              throw new Problem(
                      "custom_sql", sql, "a load takes a query. Start it with SELECT or WITH.")
                  .failure();
            }
            return true;
          });
    } catch (ParseException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static Schema schemaOf(Dataset<Row> query) {
    Set<String> names = new HashSet<>();
    for (StructField column : query.schema().fields()) {
      if (!names.add(Columns.fold(column.name()))) {
        throw new IceliftException(
            Fault.CONFIG,
            "The query gives two columns named " + column.name() + ". Rename one with AS.");
      }
      if (!SparkValues.isSupported(column.dataType())) {
        throw new IceliftException(
            Fault.CONFIG,
            "Column "
                + column.name()
                + " of the query is "
                + column.dataType().simpleString()
                + ", which cannot be loaded. CAST it to another type.");
      }
    }
    return SparkSchemaUtil.convert(query.schema());
  }
}
