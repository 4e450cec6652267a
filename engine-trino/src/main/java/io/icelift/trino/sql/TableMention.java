package io.icelift.trino.sql;

import io.icelift.engine.Prospect;
import io.icelift.engine.Rows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A place where a statement names a table.
 *
 * @param first the number of its first word
 * @param written whether the statement changes or defines it
 */
public record TableMention(List<String> name, int first, boolean written) {
  private static final Set<String> BEFORE_READ = Set.of("from", "join", "using");
  private static final Set<String> BEFORE_WRITTEN =
      Set.of("into", "update", "table", "view", "exists");
  private static final Set<String> BEFORE_SUBQUERY_NAME = Set.of("with", "recursive", ",");
  private static final Set<String> SCHEMAS = Set.of("schema", "namespace", "database");
  private static final Set<String> NO_TABLES =
      Set.of("select", "with", "values", "unnest", "lateral", "table", "if", "set");

  /** The keywords that end a FROM clause. */
  static final Set<String> AFTER_FROM =
      Set.of(
          "where",
          "group",
          "having",
          "window",
          "order",
          "limit",
          "offset",
          "fetch",
          "union",
          "intersect",
          "except",
          "set");

  private static final Set<String> JOINING =
      Set.of(
          "join",
          "inner",
          "left",
          "right",
          "full",
          "cross",
          "natural",
          "on",
          "using",
          "tablesample",
          "for",
          "with",
          "match_recognize");

  public static List<TableMention> in(Words words) {
    List<TableMention> found = new ArrayList<>();
    // By depth: where a query has begun, and where its FROM clause goes on.
    BitSet inQuery = new BitSet();
    BitSet inFrom = new BitSet();
    inQuery.set(0);
    boolean tableComes = false;
    for (int i = 0; i < words.size(); i++) {
      int depth = words.depth(i);
      boolean written =
          words.isOneOf(i - 1, BEFORE_WRITTEN)
              || (words.is(i - 2, "delete") && words.is(i - 1, "from"));
      if ((tableComes || written) && words.isName(i) && !words.isOneOf(i, NO_TABLES)) {
        found.add(new TableMention(words.dotted(i), i, written));
      }
      if (words.is(i, "(") || words.is(i, "[")) {
        tableComes &= !words.is(i - 1, "using");
        inQuery.set(depth + 1, tableComes);
        inFrom.clear(depth + 1);
        continue;
      }
      if (words.is(i, "select")) {
        inQuery.set(depth);
      }
      // Not the FROM of EXTRACT, or of IS DISTINCT FROM.
      boolean opens =
          words.isOneOf(i, BEFORE_READ) && inQuery.get(depth) && !words.is(i - 1, "distinct");
      inFrom.set(depth, opens || (inFrom.get(depth) && !words.isOneOf(i, AFTER_FROM)));
      tableComes = opens || (words.is(i, ",") && inFrom.get(depth));
    }
    return found;
  }

  /** The number of its last word. */
  public int last() {
    return first + 2 * (name.size() - 1);
  }

  /**
   * Its name with the catalog and schema that it leaves out, if it is a table's and those are
   * known.
   */
  public List<String> nameIn(List<String> inUse, Words words) {
    int missing = 3 - name.size();
    boolean isTable =
        written
            ? !words.isOneOf(1, SCHEMAS)
            : name.size() > 1 || !isSubqueryName(name.get(0), words);
    return isTable && missing > 0 && missing <= inUse.size()
        ? Stream.concat(inUse.stream().limit(missing), name.stream()).toList()
        : name;
  }

  private static boolean isSubqueryName(String name, Words words) {
    return name.equals(Rows.Query.SOURCE_VIEW)
        || name.equals(Prospect.VIEW)
        || IntStream.range(0, words.size())
            .filter(i -> words.name(i).equals(name) && words.isOneOf(i - 1, BEFORE_SUBQUERY_NAME))
            .anyMatch(i -> words.is(words.is(i + 1, "as") ? i + 2 : i + 1, "("));
  }

  /** What the statement calls the table, if it gives it a name. */
  public Optional<String> alias(Words words) {
    int next = last() + (words.is(last() + 1, "as") ? 2 : 1);
    return words.isName(next) && !words.isOneOf(next, AFTER_FROM) && !words.isOneOf(next, JOINING)
        ? Optional.of(words.name(next))
        : Optional.empty();
  }
}
