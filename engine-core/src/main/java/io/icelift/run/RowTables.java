package io.icelift.run;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.CustomSql;
import io.icelift.config.SourceRef;
import io.icelift.config.SubTaskParser;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.load.Preflight;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The lake tables that a row reads and writes, by folded name, and what is wrong with its SQL. */
final class RowTables {
  private static final String PART = "(?:`[^`]++`|[\\p{L}\\p{Nd}_]++)";
  private static final Pattern QUALIFIED_NAME =
      Pattern.compile("(?<![\\p{L}\\p{Nd}_])" + PART + "(?:\\." + PART + "){2,9}");
  private static final Pattern QUERY_START = Pattern.compile("(?i)[\\s(]*SELECT\\b");
  private static final String TOO_DEEP =
      "too deeply nested for the engine's parser. Simplify the SQL.";

  private final Engine engine;
  private final Set<String> reads = new HashSet<>();
  private final Set<String> writes = new HashSet<>();
  private final Set<String> consulted = new HashSet<>();
  private final List<Problem> problems = new ArrayList<>();

  /** Throws whatever the engine fails with that is not the row's fault. */
  RowTables(SubTaskParser.Parsed row, Preflight preflight, Engine engine) {
    this.engine = engine;
    EtlSubTaskConfig config = row.config();
    if (config.source() instanceof SourceRef.Lake lake) {
      reads.add(lake.name().folded());
    }
    if (config.target() != null) {
      writes.add(config.target().folded());
    }
    if (config.customSql() instanceof CustomSql.Declaration tables) {
      declare(tables.yaml());
    }
    Preflight.Sql sql = preflight.customSql(row);
    if (!parse(sql) && config.customSql() instanceof CustomSql.Statements) {
      sql.statements().forEach(this::guessWrites);
    }
    for (Problem problem : row.problems()) {
      String text = problem.value();
      if (problem.column().equals("custom_sql")
          && text != null
          && !QUERY_START.matcher(text).lookingAt()) {
        guessWrites(text);
      }
    }
    parse(preflight.replaceWhere(config));
    preflight.checkQueries(config).forEach(this::consult);
    consulted.removeAll(writes);
  }

  Set<String> reads() {
    return reads;
  }

  Set<String> writes() {
    return writes;
  }

  Set<String> consulted() {
    return consulted;
  }

  List<Problem> problems() {
    return problems;
  }

  private void declare(String yaml) {
    try {
      engine.tablesDeclaredIn(yaml).forEach(table -> writes.add(table.folded()));
    } catch (IceliftException e) {
      if (e.fault() != Fault.CONFIG) {
        throw e;
      }
      problems.add(new Problem("custom_sql", yaml, e.getMessage()));
      guessWrites(yaml);
    }
  }

  /** A query that does not parse is left to its check, which may only warn. */
  private void consult(Preflight.Sql query) {
    try {
      engine.tablesOf(query.statements()).reads().forEach(table -> consulted.add(table.folded()));
    } catch (IceliftException e) {
      if (e.fault() != Fault.CONFIG) {
        throw e;
      }
    } catch (StackOverflowError e) {
      problems.add(new Problem(query.column(), query.text(), TOO_DEEP));
    }
  }

  /** Whether the engine could tell its tables. */
  private boolean parse(Preflight.Sql sql) {
    if (sql.problem() != null) {
      problems.add(sql.problem());
    }
    if (sql.statements().isEmpty()) {
      return true;
    }
    String refusal;
    try {
      Engine.TableUse use = engine.tablesOf(sql.statements());
      use.reads().forEach(table -> reads.add(table.folded()));
      use.writes().forEach(table -> writes.add(table.folded()));
      return true;
    } catch (IceliftException e) {
      if (e.fault() != Fault.CONFIG) {
        throw e;
      }
      refusal = e.getMessage();
    } catch (StackOverflowError e) {
      refusal = TOO_DEEP;
    }
    // Otherwise it may be the placeholder that does not parse.
    if (sql.problem() == null) {
      problems.add(new Problem(sql.column(), sql.text(), refusal));
    }
    return false;
  }

  /** Better to skip a reader needlessly than to let it run on stale data. */
  private void guessWrites(String sql) {
    QUALIFIED_NAME
        .matcher(sql)
        .results()
        .map(match -> match.group().replace("`", "").toLowerCase(Locale.ROOT))
        .filter(
            name ->
                engine.catalogs().stream()
                    .anyMatch(it -> name.startsWith(it.toLowerCase(Locale.ROOT) + ".")))
        .forEach(writes::add);
  }
}
