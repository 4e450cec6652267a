package io.icelift.spark.sql;

import io.icelift.engine.QueryShape;
import io.icelift.engine.Rows;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Follows the source's rows through an analysed query. */
public final class QueryInspector {
  // By node name, since not every Spark version has all of these classes.
  private static final Map<String, String> COMBINING =
      Map.of(
          "Aggregate", "an aggregate",
          "Distinct", "DISTINCT (or UNION)",
          "GlobalLimit", "LIMIT",
          "Offset", "OFFSET",
          "Window", "a window function",
          "Sample", "TABLESAMPLE",
          "Intersect", "INTERSECT",
          "Except", "EXCEPT");
  private static final Set<String> DROPPING = Set.of("Filter", "Join", "LateralJoin", "Generate");
  private static final Set<String> ROWS_OF_ITS_OWN =
      Set.of("OneRowRelation", "LocalRelation", "Range");

  private final Map<Long, Flow> commonTables = new HashMap<>();
  private @Nullable String combines;
  private boolean leavesRowsOut;
  private boolean readsOtherTables;

  /**
   * What comes out of a node.
   *
   * @param origins for each output column, the source column that it is
   */
  private record Flow(boolean fromSource, List<Optional<String>> origins) {}

  private QueryInspector() {}

  public static QueryShape inspect(Dataset<Row> query) {
    LogicalPlan plan = query.queryExecution().analyzed();
    QueryInspector inspector = new QueryInspector();
    Flow flow = inspector.follow(plan);
    Map<String, String> passedThrough = new HashMap<>();
    String[] names = query.columns();
    for (int i = 0; i < names.length; i++) {
      String name = names[i];
      flow.origins().get(i).ifPresent(origin -> passedThrough.put(name, origin));
    }
    boolean repeatable = plan.deterministic() && !plan.containsPattern(TreePattern.CURRENT_LIKE());
    return new QueryShape(
        schemaOf(query),
        passedThrough,
        inspector.combines,
        inspector.leavesRowsOut,
        inspector.readsOtherTables,
        repeatable);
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

  private Flow follow(LogicalPlan node) {
    List<Attribute> output = Scala.list(node.output());
    if (node instanceof View view
        && view.desc().identifier().table().equalsIgnoreCase(Rows.Query.SOURCE_VIEW)) {
      return new Flow(true, output.stream().map(column -> Optional.of(column.name())).toList());
    }
    if (node instanceof WithCTE with) {
      for (CTERelationDef table : Scala.<CTERelationDef>list(with.cteDefs())) {
        commonTables.put(table.id(), follow(table.child()));
      }
      return follow(with.plan());
    }
    if (node instanceof CTERelationRef reference && commonTables.containsKey(reference.cteId())) {
      return commonTables.get(reference.cteId());
    }
    List<LogicalPlan> children = Scala.list(node.children());
    List<Flow> inputs = children.stream().map(this::follow).toList();
    boolean fromSource = inputs.stream().anyMatch(Flow::fromSource);
    followSubqueries(node);
    readsOtherTables |= children.isEmpty() && !ROWS_OF_ITS_OWN.contains(node.nodeName());
    if (fromSource) {
      leavesRowsOut |= DROPPING.contains(node.nodeName());
      combine(
          node instanceof Join join ? combiningJoin(join, inputs) : COMBINING.get(node.nodeName()));
    }
    return new Flow(fromSource, origins(node, output, children, inputs));
  }

  private void followSubqueries(LogicalPlan node) {
    Scala.walk(
        node.expressions(),
        expression -> {
          if (!(expression instanceof SubqueryExpression subquery)) {
            return true;
          }
          // IN and EXISTS only ask which rows have changed, and that the window tells.
          if (follow(subquery.plan()).fromSource() && subquery instanceof ScalarSubquery) {
            combine("a scalar subquery");
          }
          return false;
        });
  }

  /** Rows outside the window would look as if they were missing. */
  private static @Nullable String combiningJoin(Join join, List<Flow> sides) {
    boolean left = sides.get(0).fromSource();
    boolean right = sides.get(1).fromSource();
    String type = join.joinType().sql();
    if (left && right) {
      return "a self-join";
    }
    boolean tellsMissing =
        type.equals("FULL OUTER")
            || (left
                ? type.equals("RIGHT OUTER")
                : type.equals("LEFT OUTER") || type.equals("LEFT ANTI"));
    return tellsMissing ? "a " + type + " JOIN" : null;
  }

  private void combine(@Nullable String how) {
    combines = combines == null ? how : combines;
  }

  private static List<Optional<String>> origins(
      LogicalPlan node, List<Attribute> output, List<LogicalPlan> children, List<Flow> inputs) {
    if (node instanceof Union) {
      return IntStream.range(0, output.size())
          .mapToObj(
              i ->
                  inputs
                      .get(0)
                      .origins()
                      .get(i)
                      .filter(
                          name ->
                              inputs.stream()
                                  .allMatch(
                                      input -> input.origins().get(i).equals(Optional.of(name)))))
          .toList();
    }
    Map<ExprId, Optional<String>> known = new HashMap<>();
    for (int child = 0; child < children.size(); child++) {
      List<Attribute> columns = Scala.list(children.get(child).output());
      for (int i = 0; i < columns.size(); i++) {
        known.put(columns.get(i).exprId(), inputs.get(child).origins().get(i));
      }
    }
    if (node instanceof Project project) {
      for (NamedExpression item : Scala.<NamedExpression>list(project.projectList())) {
        if (item instanceof Alias alias && alias.child() instanceof Attribute renamed) {
          known.put(alias.exprId(), known.getOrDefault(renamed.exprId(), Optional.empty()));
        }
      }
    }
    return output.stream()
        .map(column -> known.getOrDefault(column.exprId(), Optional.empty()))
        .toList();
  }
}
