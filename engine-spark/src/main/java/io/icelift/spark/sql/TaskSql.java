package io.icelift.spark.sql;

import static java.util.stream.Collectors.joining;

import io.icelift.engine.RowCursor;
import io.icelift.engine.Rows;
import io.icelift.engine.SourceTable;
import io.icelift.error.Problem;
import io.icelift.lake.LakeSource;
import io.icelift.lake.row.RowScope;
import io.icelift.lineage.Flow;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Value;
import io.icelift.watermark.Window;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A sub-task's own Spark session, made only if it has SQL to run. */
public final class TaskSql implements AutoCloseable {
  private final Supplier<SparkSession> parent;
  private final Set<String> lakeCatalogs;
  private final SourceReads reads;
  private final Handles.Handle<SourceReads> handle;
  private final List<Flow> flows = new CopyOnWriteArrayList<>();
  private @Nullable SparkSession session;
  private UnaryOperator<Dataset<Row>> sourceCut = UnaryOperator.identity();

  public TaskSql(Supplier<SparkSession> parent, Set<String> lakeCatalogs, SourceReads reads) {
    this.parent = parent;
    this.lakeCatalogs = lakeCatalogs;
    this.reads = reads;
    this.handle = SourceCatalog.READS.register(reads);
  }

  public Dataset<Row> statement(String sql) {
    Dataset<Row> result = session().sql(sql);
    flows.addAll(PlanLineage.ofStatement(result.queryExecution().analyzed()));
    return result;
  }

  /** What the statements so far have written, and from where. */
  public List<Flow> flows() {
    return List.copyOf(flows);
  }

  /** A query in which {@link Rows.Query#SOURCE_VIEW} is the source, cut to the window. */
  public Dataset<Row> query(String sql, @Nullable SourceTable source, @Nullable Window window) {
    if (source != null) {
      sourceCut.apply(table(source, window)).createOrReplaceTempView(Rows.Query.SOURCE_VIEW);
    }
    QueryInspector.requireQuery(session(), sql);
    return session().sql(sql);
  }

  /** From now on a query sees only the source's first rows. One partition takes no shuffle. */
  public void limitSource(int rows) {
    sourceCut = source -> source.coalesce(1).limit(rows);
  }

  public Dataset<Row> table(SourceTable source, @Nullable Window window) {
    if (SourceReads.isInDatabase(source)) {
      return session()
          .table(
              SqlSyntax.SPARK.quoteName(List.of(SourceCatalog.BOUND, reads.bind(source, window))));
    }
    Dataset<Row> all =
        session().table(SqlSyntax.SPARK.quoteName(((LakeSource) source).name().parts()));
    return window == null || window.isUnbounded() ? all : all.where(condition(window));
  }

  public RowScope scope(String condition, Schema columns) {
    return SparkScope.of(session(), condition, columns);
  }

  /** Empty for a condition that depends on more than the row, as one with a subquery does. */
  public Optional<Condition> condition(String sql, String alias, Schema columns) {
    return SparkScope.ofRow(session(), sql, alias, columns)
        .map(scope -> new Condition(scope, scope.prunesExactly()));
  }

  /** A condition on a row, and whether its pruning says just the same. */
  public record Condition(RowScope rows, boolean prunesExactly) {}

  /** The time that an expression gives. Over a local row, that takes no Spark job. */
  public Instant time(String expression) {
    Row micros =
        session()
            .sql(
                "SELECT unix_micros(CAST(("
                    + expression
                    + ") AS TIMESTAMP)), typeof("
                    + expression
                    + ") FROM VALUES (1)")
            .first();
    if (micros.isNullAt(0) || !micros.getString(1).matches("date|string|timestamp.*")) {
      throw new Problem(
              "custom_sql",
              expression,
              "is not a time. Write one like TIMESTAMP '2024-05-01 00:00:00' or now() - INTERVAL 7 DAYS.")
          .failure();
    }
    return Instant.EPOCH.plus(micros.getLong(0), ChronoUnit.MICROS);
  }

  /** A column by its exact name, whatever characters that has. */
  public static Column column(String name) {
    return functions.col(SqlSyntax.SPARK.quoteName(name));
  }

  /** The rows as one cursor per partition. Stages before the last may run right here. */
  public static JavaRDD<RowCursor> cursors(Dataset<Row> rows) {
    StructType type = rows.schema();
    QueryExecution execution = rows.queryExecution();
    JavaRDD<InternalRow> internal =
        SQLExecution.withSQLConfPropagated(
            execution.sparkSession(), () -> execution.toRdd().toJavaRDD());
    return internal.mapPartitions(
        partition -> List.<RowCursor>of(new InternalRowCursor(partition, type)).iterator());
  }

  @Override
  public void close() {
    handle.close();
    if (session != null) {
      SparkSession.clearActiveSession();
    }
  }

  public SparkSession session() {
    if (session == null) {
      SparkSession own = parent.get().newSession();
      // Spark looks a catalog up by its exact spelling.
      Stream.concat(reads.datasourceNames().stream(), Stream.of(SourceCatalog.BOUND))
          .filter(
              name ->
                  lakeCatalogs.stream().noneMatch(name::equalsIgnoreCase)
                      && !name.equalsIgnoreCase("spark_catalog"))
          .flatMap(
              name -> Stream.of(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT)))
          .forEach(
              name -> {
                own.conf().set("spark.sql.catalog." + name, SourceCatalog.class.getName());
                own.conf().set("spark.sql.catalog." + name + "." + Handles.OPTION, handle.id());
              });
      session = own;
    }
    SparkSession.setActiveSession(session);
    return session;
  }

  private static String condition(Window window) {
    String column = SqlSyntax.SPARK.quoteName(window.column());
    return window.bounds().stream()
        .map(
            bound ->
                column
                    + " "
                    + bound.operator()
                    + " "
                    + new Value.Point(bound.mark(), ZoneOffset.UTC).literal(SqlSyntax.SPARK))
        .collect(joining(" AND ", "", window.hasNulls() ? " OR " + column + " IS NULL" : ""));
  }
}
