package io.icelift.spark.sql;

import io.icelift.error.Problem;
import io.icelift.lake.row.RowScope;
import io.icelift.load.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.util.SerializationUtil;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy$;
import scala.runtime.AbstractPartialFunction;

/**
 * {@code replace_where}, tested row by row with Spark's own meaning of the condition.
 *
 * @param steps projections, each of the row before it; the last gives the answer. There are several
 *     where the optimizer has pulled out a common subexpression. Serialized, because some
 *     expressions keep state and each thread needs its own.
 */
record SparkScope(
    String text,
    List<String> columns,
    org.apache.iceberg.expressions.Expression pruning,
    boolean prunesExactly,
    byte[] steps)
    implements RowScope {

  static SparkScope of(SparkSession session, String text, Schema schema) {
    return ofRow(session, text, "target", schema)
        .orElseThrow(
            () ->
                new Problem(
                        "options.replace_where",
                        text,
                        "must depend on the row alone. Remove the subquery or random function.")
                    .failure());
  }

  /** Empty unless the condition depends on the row alone, which it may call by an alias. */
  static Optional<SparkScope> ofRow(
      SparkSession session, String text, String alias, Schema schema) {
    JavaRDD<Row> none = JavaSparkContext.fromSparkContext(session.sparkContext()).emptyRDD();
    Dataset<Row> rows = session.createDataFrame(none, SparkSchemaUtil.convert(schema)).alias(alias);
    LogicalPlan filter = rows.where(text).queryExecution().analyzed();
    if (!filter.deterministic() || !filter.subqueriesAll().isEmpty()) {
      return Optional.empty();
    }
    Schema used =
        Columns.project(
            schema,
            Scala.<Attribute>list(filter.references()).stream().map(Attribute::name).toList());
    List<String> columns = Columns.names(used);

    LogicalPlan plan =
        session
            .createDataFrame(none, SparkSchemaUtil.convert(used))
            .alias(alias)
            .selectExpr("(" + text + ") AND TRUE")
            .queryExecution()
            .optimizedPlan();
    Expression answer = (Expression) ((Project) plan).projectList().head();
    List<List<Expression>> steps = new ArrayList<>();
    while (plan instanceof Project project) {
      var input = package$.MODULE$.AttributeSeq(project.child().output());
      steps.add(
          0,
          Scala.<NamedExpression>list(project.projectList()).stream()
              .map(item -> BindReferences.bindReference((Expression) item, input, false))
              .toList());
      plan = project.child();
    }
    var predicates =
        QueryFlow.conjuncts(speltAsIn(used, answer))
            .map(DataSourceV2Strategy$.MODULE$::translateFilterV2)
            .filter(translated -> translated.isDefined())
            .map(translated -> translated.get());
    var pruning = Pushdown.of(predicates, used);
    boolean exact = QueryFlow.conjuncts(answer).count() == 1 && pruning instanceof UnboundPredicate;
    return Optional.of(
        new SparkScope(text, columns, pruning, exact, SerializationUtil.serializeToBytes(steps)));
  }

  /** Spark keeps the case in which a name was typed, and Iceberg minds it. */
  private static Expression speltAsIn(Schema schema, Expression condition) {
    return condition.transformUp(
        new AbstractPartialFunction<Expression, Expression>() {
          @Override
          public boolean isDefinedAt(Expression part) {
            return part instanceof Attribute;
          }

          @Override
          public Expression apply(Expression part) {
            Attribute column = (Attribute) part;
            return Columns.find(schema, column.name())
                .map(field -> column.withName(field.name()))
                .orElse(column);
          }
        });
  }

  @Override
  public Predicate<StructLike> tester(Schema rows) {
    int[] positions = columns.stream().mapToInt(name -> Columns.position(rows, name)).toArray();
    List<List<Expression>> steps = SerializationUtil.deserializeFromBytes(steps());
    InternalRow input = new GenericInternalRow(positions.length);
    List<GenericInternalRow> outputs =
        steps.stream().map(step -> new GenericInternalRow(step.size())).toList();
    return row -> {
      for (int i = 0; i < positions.length; i++) {
        input.update(i, SparkValues.toSpark(row.get(positions[i], Object.class)));
      }
      InternalRow current = input;
      for (int step = 0; step < steps.size(); step++) {
        for (int i = 0; i < steps.get(step).size(); i++) {
          outputs.get(step).update(i, steps.get(step).get(i).eval(current));
        }
        current = outputs.get(step);
      }
      return !current.isNullAt(0) && current.getBoolean(0);
    };
  }
}
