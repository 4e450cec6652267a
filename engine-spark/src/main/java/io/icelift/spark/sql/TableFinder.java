package io.icelift.spark.sql;

import io.icelift.config.TableName;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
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
import org.apache.spark.sql.catalyst.plans.logical.CreateView;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.SetCatalogAndNamespace;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.jspecify.annotations.Nullable;

/** Finds the lake tables of statements by parsing alone: the tables need not exist yet. */
public final class TableFinder {
  // Iceberg's procedures take their table as text, first or by name.
  private static final Pattern PROCEDURE_TABLE =
      Pattern.compile(
          "(?is)CALL\\s+`?([^.`\\s]+)`?\\.[^(]*\\((?:\\s*|.*?\\btable\\s*=>\\s*)'([^']+)'.*");

  private static final Pattern SET_CATALOG =
      Pattern.compile("(?i)SET\\s+CATALOG\\s+[`'\"]?([^`'\"\\s(]+)[`'\"]?");
  private static final String SESSION_CATALOG = "spark_catalog";

  private final Set<String> catalogs;
  private final UnaryOperator<String> conf;
  private final Set<TableName> reads = new HashSet<>();
  private final Set<TableName> writes = new HashSet<>();
  private List<String> inUse;

  private TableFinder(Set<String> catalogs, UnaryOperator<String> conf) {
    this.catalogs = catalogs;
    this.conf = conf;
    String defaultCatalog = conf.apply("spark.sql.defaultCatalog");
    this.inUse = List.of(defaultCatalog.isEmpty() ? SESSION_CATALOG : defaultCatalog);
  }

  /**
   * @param catalogs the lake's
   * @param conf gives a Spark property, or an empty text
   * @throws IceliftException if a catalog is misspelt, or a table would not outlast the run
   */
  public static Engine.TableUse find(
      ParserInterface parser,
      List<String> statements,
      Set<String> catalogs,
      UnaryOperator<String> conf)
      throws ParseException {
    TableFinder finder = new TableFinder(catalogs, conf);
    for (String statement : statements) {
      finder.visit(parser.parsePlan(statement), finder.reads);
      Matcher setCatalog = SET_CATALOG.matcher(statement);
      if (setCatalog.matches()) {
        finder.checkSpelling(setCatalog.group(1));
        finder.inUse = List.of(setCatalog.group(1));
      }
      Matcher call = PROCEDURE_TABLE.matcher(statement);
      if (call.matches()) {
        finder.checkSpelling(call.group(1));
        List<String> name = Scala.list(parser.parseMultipartIdentifier(call.group(2)));
        finder.add(
            catalogs.contains(name.get(0)) ? name : concat(List.of(call.group(1)), name),
            finder.writes);
      }
    }
    return new Engine.TableUse(finder.reads, finder.writes);
  }

  private void visit(LogicalPlan plan, Set<TableName> relations) {
    Set<Object> targets = Collections.newSetFromMap(new IdentityHashMap<>());
    Scala.walk(
        plan,
        node -> {
          if (targets.contains(node)) {
            return false;
          }
          List<String> created = createdBy(node);
          if (created != null) {
            requireLasting(created);
          }
          LogicalPlan target = targetOf(node);
          if (target != null) {
            targets.add(target);
            visit(target, writes);
          } else if (node instanceof SetCatalogAndNamespace use
              && use.child() instanceof UnresolvedNamespace namespace) {
            List<String> name = Scala.list(namespace.multipartIdentifier());
            checkSpelling(name.get(0));
            inUse = isCatalog(name.get(0)) ? name : concat(inUse.subList(0, 1), name);
          } else if (node instanceof UnresolvedNamespace namespace
              && namespace.multipartIdentifier().size() > 1) {
            checkSpelling(Scala.list(namespace.multipartIdentifier()).get(0));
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

  /** The name of the table or view that a node creates, unless that is temporary. */
  private static @Nullable List<String> createdBy(Object node) {
    if (node instanceof CreateTableLikeCommand like) {
      return Scala.list(like.targetTable().nameParts());
    }
    LogicalPlan name = null;
    if (node instanceof V2CreateTablePlan table) {
      name = table.name();
    } else if (node instanceof CreateView view) {
      name = view.child();
    }
    return name instanceof UnresolvedIdentifier created ? Scala.list(created.nameParts()) : null;
  }

  private void requireLasting(List<String> name) {
    if (resolve(name).get(0).equalsIgnoreCase(SESSION_CATALOG)
        && !isDefined(SESSION_CATALOG)
        && !conf.apply("spark.sql.catalogImplementation").equals("hive")) {
      throw new IceliftException(
          Fault.CONFIG,
          String.join(".", name)
              + " would be created in Spark's in-memory catalog, and be gone when the run ends. Write catalog.namespace.table, or CREATE TEMPORARY VIEW."
              + (name.size() > 2 ? " " + Suggestions.forName(name.get(0), catalogs) : ""));
    }
  }

  /** Spark minds the case of a catalog's name, though the config columns do not. */
  private void checkSpelling(String catalog) {
    if (!isCatalog(catalog) && catalogs.stream().anyMatch(catalog::equalsIgnoreCase)) {
      throw new IceliftException(
          Fault.CONFIG,
          catalog
              + " is not a catalog: in SQL, its case counts. "
              + Suggestions.forName(catalog, catalogs));
    }
  }

  private boolean isCatalog(String name) {
    return catalogs.contains(name) || name.equalsIgnoreCase(SESSION_CATALOG) || isDefined(name);
  }

  private boolean isDefined(String catalog) {
    return !conf.apply("spark.sql.catalog." + catalog).isEmpty();
  }

  /** The name with its catalog first. */
  private List<String> resolve(List<String> name) {
    if (name.size() > 2) {
      checkSpelling(name.get(0));
    }
    if (name.size() == 1) {
      return concat(inUse, name);
    }
    return isCatalog(name.get(0)) ? name : concat(inUse.subList(0, 1), name);
  }

  private void add(List<String> name, Set<TableName> tables) {
    List<String> full = resolve(name);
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
