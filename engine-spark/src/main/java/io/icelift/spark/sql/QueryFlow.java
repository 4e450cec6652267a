package io.icelift.spark.sql;

import static java.util.stream.Collectors.toSet;

import io.icelift.engine.QueryShape;
import io.icelift.engine.QueryShape.Influence;
import io.icelift.engine.Rows;
import io.icelift.sql.FilledSql;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.jspecify.annotations.Nullable;

/** Follows the source's rows, and the values of variables, through an analysed query. */
final class QueryFlow {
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
  private static final Set<String> ONE_FOR_ONE =
      Set.of("Project", "Filter", "SubqueryAlias", "Sort");
  private static final Set<String> ROWS_OF_ITS_OWN =
      Set.of("OneRowRelation", "LocalRelation", "Range");
  private static final Set<Influence> OTHER_TABLE = Set.of(new Influence.OtherTable());

  private final List<FilledSql.Place> places;
  private final Set<FilledSql.Place> placesFound = new HashSet<>();
  private final Set<String> choosing = new HashSet<>();
  private final Map<Long, Flow> commonTables = new HashMap<>();
  private final Map<ExprId, Cell> cells = new HashMap<>();
  private @Nullable String combines;
  private boolean choosesByChance;
  private boolean leavesRowsOut;
  private boolean mayRepeatRows;
  private boolean readsOtherTables;

  /**
   * A column at some point of the query.
   *
   * @param origin the source column that it is, unchanged
   */
  private record Cell(@Nullable String origin, Set<Influence> influences) {
    Cell or(Cell other) {
      return new Cell(
          Objects.equals(origin, other.origin) ? origin : null,
          union(influences, other.influences));
    }
  }

  /** What comes out of a node. */
  private record Flow(boolean fromSource, List<Cell> columns) {}

  private QueryFlow(List<FilledSql.Place> places) {
    this.places = places;
  }

  static QueryShape shapeOf(LogicalPlan analyzed, Schema schema, List<FilledSql.Place> places) {
    QueryFlow query = new QueryFlow(places);
    List<Cell> columns = query.follow(analyzed).columns();
    Map<String, String> passedThrough = new HashMap<>();
    Map<String, Set<Influence>> influences = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = schema.columns().get(i).name();
      Optional.ofNullable(columns.get(i).origin())
          .ifPresent(origin -> passedThrough.put(name, origin));
      influences.put(name, columns.get(i).influences());
    }
    // Such as one in a table's name.
    places.stream()
        .filter(place -> !query.placesFound.contains(place))
        .forEach(place -> query.choosing.add(place.variable()));
    return new QueryShape(
        schema,
        passedThrough,
        influences,
        query.choosing,
        query.choosesByChance,
        query.combines,
        query.leavesRowsOut,
        query.mayRepeatRows,
        query.readsOtherTables,
        PlanLineage.ofQuery(analyzed));
  }

  private Flow follow(LogicalPlan node) {
    Flow flow = flowOf(node);
    List<Attribute> output = Scala.list(node.output());
    for (int i = 0; i < output.size(); i++) {
      cells.put(output.get(i).exprId(), flow.columns().get(i));
    }
    return flow;
  }

  private Flow flowOf(LogicalPlan node) {
    List<Attribute> output = Scala.list(node.output());
    if (node instanceof View view
        && view.desc().identifier().table().equalsIgnoreCase(Rows.Query.SOURCE_VIEW)) {
      return new Flow(
          true, output.stream().map(column -> new Cell(column.name(), Set.of())).toList());
    }
    if (node instanceof WithCTE with) {
      Scala.<CTERelationDef>list(with.cteDefs())
          .forEach(table -> commonTables.put(table.id(), follow(table.child())));
      return follow(with.plan());
    }
    if (node instanceof CTERelationRef reference && commonTables.containsKey(reference.cteId())) {
      return commonTables.get(reference.cteId());
    }
    List<Flow> inputs =
        Scala.<LogicalPlan>list(node.children()).stream().map(this::follow).toList();
    if (inputs.isEmpty() && !ROWS_OF_ITS_OWN.contains(node.nodeName())) {
      readsOtherTables = true;
      return new Flow(false, Collections.nCopies(output.size(), new Cell(null, OTHER_TABLE)));
    }
    boolean fromSource = inputs.stream().anyMatch(Flow::fromSource);
    if (fromSource) {
      leavesRowsOut |= DROPPING.contains(node.nodeName());
      mayRepeatRows |= !ONE_FOR_ONE.contains(node.nodeName());
      combine(
          node instanceof Join join ? combiningJoin(join, inputs) : COMBINING.get(node.nodeName()));
    }
    if (node instanceof Union) {
      return new Flow(
          fromSource,
          IntStream.range(0, output.size())
              .mapToObj(
                  i ->
                      inputs.stream()
                          .map(input -> input.columns().get(i))
                          .reduce(Cell::or)
                          .orElseThrow())
              .toList());
    }
    if (node instanceof Project || node instanceof Aggregate) {
      List<NamedExpression> items =
          Scala.list(
              node instanceof Project project
                  ? project.projectList()
                  : ((Aggregate) node).aggregateExpressions());
      return new Flow(fromSource, items.stream().map(item -> cellOf((Expression) item)).toList());
    }
    Set<Influence> own = influencesOn(node, fromSource);
    choosesByChance |= own.contains(new Influence.Chance());
    own.forEach(
        influence -> {
          if (influence instanceof Influence.Variable variable) {
            choosing.add(variable.name());
          }
        });
    return new Flow(
        fromSource,
        output.stream()
            .map(column -> cells.getOrDefault(column.exprId(), new Cell(null, own)))
            .toList());
  }

  private Cell cellOf(Expression item) {
    Expression value = item instanceof Alias alias ? alias.child() : item;
    Cell same = value instanceof Attribute column ? cells.get(column.exprId()) : null;
    return same != null ? same : new Cell(null, influencesOn(value, false));
  }

  private Set<Influence> influencesOn(LogicalPlan node, boolean fromSource) {
    if (node instanceof Filter filter) {
      // Asking which of another table's rows are in the window is what a window is for.
      return conjuncts(filter.condition())
          .map(
              test ->
                  influencesOn(
                      test, !fromSource && (test instanceof InSubquery || test instanceof Exists)))
          .reduce(Set.of(), QueryFlow::union);
    }
    return Scala.<Expression>list(node.expressions()).stream()
        .map(expression -> influencesOn(expression, false))
        .reduce(Set.of(), QueryFlow::union);
  }

  private Set<Influence> influencesOn(Expression expression, boolean maySearchSource) {
    Set<Influence> influences = new HashSet<>();
    if (!expression.deterministic() || expression.containsPattern(TreePattern.CURRENT_LIKE())) {
      influences.add(new Influence.Chance());
    }
    Scala.walk(
        expression,
        part -> {
          if (part instanceof Attribute column && cells.containsKey(column.exprId())) {
            influences.addAll(cells.get(column.exprId()).influences());
          } else if (part instanceof Literal literal) {
            variablesIn(literal).forEach(influences::add);
          } else if (part instanceof SubqueryExpression subquery) {
            Flow inner = follow(subquery.plan());
            combine(inner.fromSource() && !maySearchSource ? "a subquery" : null);
            influences.addAll(OTHER_TABLE);
            inner.columns().forEach(column -> influences.addAll(column.influences()));
            return false;
          }
          return true;
        });
    return influences;
  }

  /** The parser notes where in the text each literal stands. */
  private Stream<Influence> variablesIn(Literal literal) {
    var origin = literal.origin();
    if (origin.startIndex().isEmpty()
        || origin.stopIndex().isEmpty()
        || origin.objectName().isDefined()) {
      return Stream.empty();
    }
    int start = (Integer) origin.startIndex().get();
    int stop = (Integer) origin.stopIndex().get();
    List<FilledSql.Place> within =
        places.stream().filter(place -> place.start() <= stop && start < place.end()).toList();
    placesFound.addAll(within);
    return within.stream().map(place -> new Influence.Variable(place.variable()));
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
                : (type.equals("LEFT OUTER") || type.equals("LEFT ANTI")));
    return tellsMissing ? "a " + type + " JOIN" : null;
  }

  private void combine(@Nullable String how) {
    combines = combines == null ? how : combines;
  }

  static Stream<Expression> conjuncts(Expression condition) {
    if (condition instanceof Alias alias) {
      return conjuncts(alias.child());
    }
    return condition instanceof And and
        ? Stream.concat(conjuncts(and.left()), conjuncts(and.right()))
        : Stream.of(condition);
  }

  private static Set<Influence> union(Set<Influence> one, Set<Influence> other) {
    return Stream.concat(one.stream(), other.stream()).collect(toSet());
  }
}
