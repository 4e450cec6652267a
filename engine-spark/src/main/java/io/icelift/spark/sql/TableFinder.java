package io.icelift.spark.sql;

import io.icelift.config.TableName;
import io.icelift.engine.Engine;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedNamespace;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.SetCatalogAndNamespace;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.jspecify.annotations.Nullable;

/** Finds the lake tables of statements by parsing alone: the tables need not exist yet. */
public final class TableFinder {
  // Iceberg's procedures take their table as text, first or by name.
  private static final Pattern PROCEDURE_TABLE =
      Pattern.compile(
          "(?is)CALL\\s+`?([^.`\\s]+)`?\\.[^(]*\\((?:\\s*|.*?\\btable\\s*=>\\s*)'([^']+)'.*");

  private final Set<String> catalogs;
  private final Set<TableName> reads = new HashSet<>();
  private final Set<TableName> writes = new HashSet<>();
  private List<String> inUse = List.of();

  private TableFinder(Set<String> catalogs) {
    this.catalogs = catalogs;
  }

  public static Engine.TableUse find(
      ParserInterface parser, List<String> statements, Set<String> catalogs) throws ParseException {
    TableFinder finder = new TableFinder(catalogs);
    for (String statement : statements) {
      finder.visit(parser.parsePlan(statement), finder.reads);
      Matcher call = PROCEDURE_TABLE.matcher(statement);
      if (call.matches()) {
        List<String> name = Scala.list(parser.parseMultipartIdentifier(call.group(2)));
        finder.add(
            catalogs.contains(name.get(0)) ? name : concat(List.of(call.group(1)), name),
            finder.writes);
      }
    }
    return new Engine.TableUse(finder.reads, finder.writes);
  }

  private void visit(LogicalPlan plan, Set<TableName> relations) {
    Set<Object> targets = Collections.newSetFromMap(new java.util.IdentityHashMap<>());
    Scala.walk(
        plan,
        node -> {
          if (targets.contains(node)) {
            return false;
          }
          LogicalPlan target = targetOf(node);
          if (target != null) {
            targets.add(target);
            visit(target, writes);
          } else if (node instanceof SetCatalogAndNamespace use
              && use.child() instanceof UnresolvedNamespace namespace) {
            List<String> name = Scala.list(namespace.multipartIdentifier());
            inUse =
                (inUse.isEmpty() || catalogs.contains(name.get(0)))
                    ? name
                    : concat(inUse.subList(0, 1), name);
          } else if (node instanceof UnresolvedRelation relation) {
            add(Scala.list(relation.multipartIdentifier()), relations);
          } else if (node instanceof UnresolvedIdentifier defined) {
            add(Scala.list(defined.nameParts()), writes);
          } else if (node instanceof UnresolvedTable altered) {
            add(Scala.list(altered.multipartIdentifier()), writes);
          } else if (node instanceof UnresolvedTableOrView altered) {
            add(Scala.list(altered.multipartIdentifier()), writes);
          }
          return true;
        });
  }

  private static @Nullable LogicalPlan targetOf(Object node) {
    if (node instanceof InsertIntoStatement insert) {
      return insert.table();
    } else if (node instanceof MergeIntoTable merge) {
      return merge.targetTable();
    } else if (node instanceof UpdateTable update) {
      return update.table();
    } else if (node instanceof DeleteFromTable delete) {
      return delete.table();
    }
    return node instanceof OverwriteByExpression overwrite ? (LogicalPlan) overwrite.table() : null;
  }

  private void add(List<String> name, Set<TableName> tables) {
    List<String> full = name;
    if (!inUse.isEmpty() && (name.size() == 1 || !catalogs.contains(name.get(0)))) {
      full = concat(name.size() == 1 ? inUse : inUse.subList(0, 1), name);
    }
    if (full.size() >= 3 && catalogs.contains(full.get(0))) {
      tables.add(TableName.of(full));
      // The last part may be a branch or a metadata table.
      if (full.size() > 3) {
        tables.add(TableName.of(full.subList(0, full.size() - 1)));
      }
    }
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
