package io.icelift.spark.sql;

import static java.util.stream.Collectors.toSet;

import io.icelift.lineage.Dataset;
import io.icelift.lineage.Derivation;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Origin;
import io.icelift.lineage.Provenance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LateralSubquery;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Except;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTableAsSelectPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.slf4j.LoggerFactory;

/** Traces the columns of an analysed plan back to those of the tables that it reads. */
final class PlanLineage {
  // By node name, since not every Spark version has all of these classes.
  private static final Set<String> STACKING = Set.of("Union", "UnionLoop", "Intersect");
  private static final Map<String, Derivation> DECIDING_ON_ROWS =
      Map.of(
          "Filter", Derivation.FILTER,
          "Join", Derivation.JOIN,
          "LateralJoin", Derivation.JOIN,
          "Sort", Derivation.SORT);
  private static final String ICEBERG_SELECTOR = "(branch|tag|snapshot_id|at_timestamp)_.+";

  private final Set<Dataset> tables = new HashSet<>();
  private final Set<Origin> rows = new HashSet<>();
  private final Map<ExprId, Set<Origin>> origins = new HashMap<>();
  private final Map<Long, LogicalPlan> unreadCommonTables = new HashMap<>();
  private final Map<Long, List<Set<Origin>>> commonTables = new HashMap<>();

  private PlanLineage() {}

  static Provenance ofQuery(LogicalPlan analyzed) {
    return orElse(() -> new PlanLineage().provenance(analyzed, name -> true), Provenance.NONE);
  }

  /** Empty for a statement that writes no rows to a table of a catalog. */
  static List<Flow> ofStatement(LogicalPlan analyzed) {
    return orElse(() -> new PlanLineage().flows(analyzed), List.of());
  }

  /** Lineage never fails a load. */
  private static <T> T orElse(Supplier<T> tracing, T unknown) {
    try {
      return tracing.get();
    } catch (RuntimeException | StackOverflowError | LinkageError e) {
      LoggerFactory.getLogger(PlanLineage.class)
          .warn("The lineage of some SQL could not be traced: {}", e.getClass().getName());
      return unknown;
    }
  }

  private List<Flow> flows(LogicalPlan statement) {
    if (statement instanceof WithCTE with) {
      define(with);
      return flows(with.plan());
    }
    if (statement instanceof V2CreateTableAsSelectPlan create
        && create.name() instanceof ResolvedIdentifier table) {
      return List.of(
          new Flow(
              dataset(table.catalog().name(), table.identifier()),
              provenance(create.query(), name -> true)));
    }
    if (statement instanceof V2WriteCommand write) {
      LogicalPlan table = (LogicalPlan) write.table();
      // The query of a MERGE, UPDATE or DELETE also has columns that locate the rows.
      Set<String> columns = output(table).stream().map(Attribute::name).collect(toSet());
      Provenance from = provenance(write.query(), columns::contains);
      return datasets(table).stream().map(target -> new Flow(target, from)).toList();
    }
    return List.of();
  }

  private Provenance provenance(LogicalPlan query, Predicate<String> wanted) {
    List<Set<Origin>> traced = follow(query);
    List<Attribute> output = output(query);
    Map<String, Set<Origin>> columns = new LinkedHashMap<>();
    for (int i = 0; i < output.size(); i++) {
      if (wanted.test(output.get(i).name())) {
        columns.put(output.get(i).name(), traced.get(i));
      }
    }
    return new Provenance(tables, columns, rows);
  }

  /** The origins of each of the node's columns. */
  private List<Set<Origin>> follow(LogicalPlan node) {
    if (node instanceof WithCTE with) {
      define(with);
      return follow(with.plan());
    }
    List<List<Set<Origin>>> inputs = new ArrayList<>();
    Scala.<LogicalPlan>list(node.children()).forEach(child -> inputs.add(follow(child)));
    List<Attribute> output = output(node);
    if (node instanceof CTERelationRef reference) {
      assign(output, List.of(commonTable(reference.cteId())));
    } else if (inputs.isEmpty()) {
      read(datasets(node), output);
    } else if (STACKING.contains(node.nodeName())) {
      assign(output, inputs);
    } else if (node instanceof Except) {
      inputs.forEach(side -> side.forEach(column -> rows.addAll(then(column, Derivation.FILTER))));
    } else if (node instanceof Expand expand) {
      assign(output, project(Scala.list(expand.projections())));
    } else if (node instanceof MergeRows merge) {
      assign(output, merge(merge));
    } else if (node instanceof Generate generate) {
      Set<Origin> from = of((Expression) generate.generator());
      Scala.<Attribute>list(generate.generatorOutput())
          .forEach(column -> origins.put(column.exprId(), from));
    } else {
      compute(node);
    }
    return output.stream().map(column -> of(column)).toList();
  }

  private void define(WithCTE with) {
    Scala.<CTERelationDef>list(with.cteDefs())
        .forEach(table -> unreadCommonTables.put(table.id(), table.child()));
  }

  /** Followed on first use, so that one that is never used reads nothing. */
  private List<Set<Origin>> commonTable(long id) {
    LogicalPlan unread = unreadCommonTables.remove(id);
    if (unread != null) {
      commonTables.put(id, follow(unread));
    }
    return commonTables.getOrDefault(id, List.of());
  }

  private void read(List<Dataset> from, List<Attribute> output) {
    tables.addAll(from);
    for (Attribute column : output) {
      origins.put(
          column.exprId(),
          from.stream()
              .map(table -> new Origin(table, column.name(), Derivation.IDENTITY))
              .collect(toSet()));
    }
  }

  /** Each column comes from those at its position in all the inputs. */
  private void assign(List<Attribute> output, List<List<Set<Origin>>> inputs) {
    for (int i = 0; i < output.size(); i++) {
      Set<Origin> all = new HashSet<>();
      for (List<Set<Origin>> input : inputs) {
        all.addAll(i < input.size() ? input.get(i) : Set.of());
      }
      origins.put(output.get(i).exprId(), all);
    }
  }

  private List<List<Set<Origin>>> project(List<scala.collection.Iterable<Expression>> projections) {
    return projections.stream()
        .map(items -> Scala.<Expression>list(items).stream().map(this::of).toList())
        .toList();
  }

  private List<List<Set<Origin>>> merge(MergeRows merge) {
    List<MergeRows.Instruction> clauses = new ArrayList<>(Scala.list(merge.matchedInstructions()));
    clauses.addAll(Scala.list(merge.notMatchedInstructions()));
    clauses.addAll(Scala.list(merge.notMatchedBySourceInstructions()));
    List<List<Set<Origin>>> written = new ArrayList<>();
    for (MergeRows.Instruction clause : clauses) {
      rows.addAll(then(of(clause.condition()), Derivation.FILTER));
      written.addAll(project(Scala.list(clause.outputs())));
    }
    return written;
  }

  private void compute(LogicalPlan node) {
    if (node instanceof Aggregate aggregate) {
      Scala.<Expression>list(aggregate.groupingExpressions())
          .forEach(key -> rows.addAll(then(of(key), Derivation.GROUP_BY)));
    }
    Derivation onRows = DECIDING_ON_ROWS.get(node.nodeName());
    for (Expression expression : Scala.<Expression>list(node.expressions())) {
      if (onRows != null) {
        rows.addAll(then(of(expression), onRows));
      } else if (expression instanceof Alias alias) {
        origins.put(alias.exprId(), of(alias.child()));
      }
    }
  }

  private Set<Origin> of(Expression value) {
    if (value instanceof Attribute column) {
      return origins.getOrDefault(column.exprId(), Set.of());
    }
    if (value instanceof OuterReference outer) {
      return of((Expression) outer.e());
    }
    if (value instanceof SubqueryExpression subquery) {
      List<Set<Origin>> columns = follow(subquery.plan());
      return value instanceof Exists || value instanceof LateralSubquery
          ? Set.of()
          : columns.stream().flatMap(Set::stream).collect(toSet());
    }
    List<Expression> parts = Scala.list(value.children());
    Set<Origin> all = new HashSet<>();
    for (int i = 0; i < parts.size(); i++) {
      all.addAll(then(of(parts.get(i)), roleOf(value, i, parts.size())));
    }
    return all;
  }

  /** What an expression makes of one of its parts. */
  private static Derivation roleOf(Expression value, int part, int parts) {
    if (value instanceof Alias
        || value instanceof AssertNotNull
        || (value instanceof Cast cast && cast.dataType().sameType(cast.child().dataType()))) {
      return Derivation.IDENTITY;
    }
    if (value instanceof AggregateExpression) {
      return part == 0 ? Derivation.AGGREGATION : Derivation.CONDITIONAL;
    }
    if (value instanceof WindowExpression && part == 1) {
      return Derivation.WINDOW;
    }
    boolean decides =
        (value instanceof If && part == 0)
            || (value instanceof CaseWhen && part % 2 == 0 && part < parts - 1);
    return decides ? Derivation.CONDITIONAL : Derivation.TRANSFORMATION;
  }

  private static List<Dataset> datasets(LogicalPlan leaf) {
    if (leaf instanceof DataSourceV2Relation relation) {
      if (relation.table() instanceof DatasourceTable table) {
        return table.datasets();
      }
      if (relation.catalog().isDefined() && relation.identifier().isDefined()) {
        return List.of(dataset(relation.catalog().get().name(), relation.identifier().get()));
      }
    } else if (leaf instanceof HiveTableRelation hive) {
      return List.of(new Dataset(Scala.list(hive.tableMeta().identifier().nameParts())));
    } else if (leaf instanceof LogicalRelation files && files.catalogTable().isDefined()) {
      return List.of(new Dataset(Scala.list(files.catalogTable().get().identifier().nameParts())));
    }
    return List.of();
  }

  private static Dataset dataset(String catalog, Identifier table) {
    boolean selector = table.namespace().length > 1 && table.name().matches(ICEBERG_SELECTOR);
    return new Dataset(
        Stream.of(
                List.of(catalog),
                List.of(table.namespace()),
                selector ? List.<String>of() : List.of(table.name()))
            .flatMap(List::stream)
            .toList());
  }

  private static List<Attribute> output(LogicalPlan node) {
    return Scala.list(node.output());
  }

  private static Set<Origin> then(Set<Origin> origins, Derivation next) {
    return origins.stream().map(origin -> origin.then(next)).collect(toSet());
  }
}
