package io.icelift.spark.sql;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.RowCursor;
import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import io.icelift.sql.ClearValues;
import io.icelift.sql.SqlSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.StructLike;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StringType;

/** Keeps Spark SQL, which sees rows before they are masked, from letting their values out. */
public final class MaskedQueries {
  private static final String ENCRYPTION = "spark.io.encryption.enabled";
  private static final String LOGS = "Spark's UI and task logs";
  // By node name, since not every Spark version has all of these classes.
  private static final Set<String> STREAMING =
      Set.of(
          "Project",
          "Filter",
          "SubqueryAlias",
          "View",
          "Union",
          "Generate",
          "WithCTE",
          "CTERelationDef");
  private static final Pattern CONDITION = Pattern.compile("^\\[([A-Z_.]+)] ");

  private MaskedQueries() {}

  /**
   * Refuses a query of several stages for which Spark may put clear rows on its disks, or a clear
   * value into the log of a task that {@link #hidingValues} is no part of.
   */
  public static void refuseLeaks(Dataset<Row> query, String sql, Set<String> masked) {
    List<Object> parts = new ArrayList<>();
    Scala.walk(query.queryExecution().analyzed(), parts::add);
    if (parts.stream().noneMatch(MaskedQueries::mayStartAStage)) {
      return;
    }
    ClearValues values = new ClearValues(sql, SqlSyntax.SPARK, masked);
    values.refuseRisks(LOGS);
    for (Object part : parts) {
      // Spark adds these by itself, where text meets another type.
      if (part instanceof Cast cast
          && cast.ansiEnabled()
          && !cast.isTryCast()
          && !(cast.dataType() instanceof StringType)
          && cast.child().dataType() instanceof StringType) {
        Scala.walk(
            cast.child(),
            inner -> {
              if (inner instanceof Attribute column
                  && values.names().contains(Columns.fold(column.name()))) {
                throw ClearValues.refusal(column.name(), LOGS);
              }
              return true;
            });
      }
    }
    if (!query.sparkSession().sparkContext().conf().getBoolean(ENCRYPTION, false)) {
      throw new Problem(
              "custom_sql",
              sql,
              "joins, groups, sorts or limits rows before they are masked, and Spark may write those to its local disks. Set "
                  + ENCRYPTION
                  + ": true under spark.conf in the settings (or with --conf), or load the masked rows first and query them in a second sub-task.")
          .failure();
    }
  }

  private static boolean mayStartAStage(Object part) {
    return part instanceof SubqueryExpression
        || (part instanceof LogicalPlan node
            && !node.children().isEmpty()
            && !STREAMING.contains(node.nodeName()));
  }

  /** Catches a failure before Spark logs it. */
  public static RowCursor hidingValues(RowCursor rows) {
    return new RowCursor() {
      @Override
      public boolean next() {
        try {
          return rows.next();
        } catch (Exception e) {
          // Scala throws checked exceptions undeclared.
          if (mayQuoteValue(e)) {
            throw withoutValue(e);
          }
          throw e;
        }
      }

      @Override
      public StructLike row() {
        return rows.row();
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  /** For the failure of a whole job, which may come from an earlier stage than the cursor's. */
  public static IceliftException hidingValues(IceliftException failure) {
    Throwable cause = failure.getCause();
    boolean fromSpark = cause instanceof SparkThrowable && !(cause instanceof AnalysisException);
    return fromSpark && failure.fault() != Fault.PASSING && mayQuoteValue(requireNonNull(cause))
        ? withoutValue(requireNonNull(cause))
        : failure;
  }

  private static boolean mayQuoteValue(Throwable failure) {
    return Causes.chain(failure).stream()
        .noneMatch(
            link ->
                link instanceof IceliftException
                    || link instanceof TaskKilledException
                    || link instanceof Error
                    || link instanceof InterruptedException
                    || link.getClass().getSimpleName().contains("FetchFailed"));
  }

  private static IceliftException withoutValue(Throwable failure) {
    String kind =
        Causes.chain(failure).stream()
            .filter(link -> !(link instanceof SparkException))
            .flatMap(link -> CONDITION.matcher(String.valueOf(link.getMessage())).results())
            .map(match -> match.group(1))
            .findFirst()
            .orElse(Causes.root(failure).getClass().getSimpleName());
    return new IceliftException(
        Fault.DATA,
        "Spark SQL failed with "
            + kind
            + " on rows that are not masked yet. Its message is left out, as it may quote a value. To see it, run the SQL with icelift sql.");
  }
}
