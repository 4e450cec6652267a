package io.icelift.trino.sql;

import static java.util.stream.Collectors.toSet;

import io.icelift.engine.QueryShape;
import io.icelift.engine.QueryShape.Influence;
import io.icelift.engine.Rows;
import io.icelift.lineage.Provenance;
import io.icelift.load.Columns;
import io.icelift.sql.FilledSql;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Follows the source's rows through a query's text, since Trino shows no analysed plan. It knows
 * one form, {@code SELECT ... FROM source}, then joins and a WHERE, and of any other assumes what
 * is safe.
 */
public final class QueryOutline {
  private static final String SOURCE = Rows.Query.SOURCE_VIEW;
  private static final Set<String> SET_OPERATIONS = Set.of("union", "intersect", "except");
  private static final Map<String, String> COMBINING =
      Map.of(
          "group", "an aggregate",
          "having", "an aggregate",
          "limit", "LIMIT",
          "fetch", "LIMIT",
          "offset", "OFFSET",
          "tablesample", "TABLESAMPLE",
          "match_recognize", "MATCH_RECOGNIZE",
          "right", "a RIGHT OUTER JOIN",
          "full", "a FULL OUTER JOIN");
  private static final Set<String> CLOCKS =
      Set.of(
          "now",
          "current_date",
          "current_time",
          "current_timestamp",
          "localtime",
          "localtimestamp");
  private static final Set<String> KEYWORDS =
      Set.of(
          "as",
          "case",
          "when",
          "then",
          "else",
          "end",
          "and",
          "or",
          "not",
          "is",
          "null",
          "true",
          "false",
          "in",
          "like",
          "between",
          "date",
          "timestamp",
          "interval",
          "at",
          "time",
          "zone");

  private final Words words;
  private final Schema output;
  private final Schema source;
  private final Supplier<Server.Functions> functions;
  private final Map<Integer, Set<Influence>> influenceAt = new HashMap<>();
  private final List<TableMention> tables;
  private final int select;
  private final int from;

  // The words within a subquery, and those among the columns of a SELECT other than the main one.
  private final BitSet inSubquery = new BitSet();
  private final BitSet inOtherColumns = new BitSet();

  /** The source's name in the query; null unless the query has the form that is followed. */
  private final @Nullable String alias;

  /**
   * Reads a query.
   *
   * @param source no columns if there is none
   */
  public QueryOutline(
      FilledSql query, Schema output, Schema source, Supplier<Server.Functions> functions) {
    this.words = Words.of(query.text());
    this.output = output;
    this.source = source;
    this.functions = functions;
    this.tables = TableMention.in(words);
    this.select = outermost(0).filter(i -> words.is(i, "select")).findFirst().orElse(words.size());
    this.from =
        outermost(select)
            .filter(i -> words.is(i, "from") && !words.is(i - 1, "distinct"))
            .findFirst()
            .orElse(words.size());
    List<TableMention> readings = tables.stream().filter(QueryOutline::isSource).toList();
    boolean followed =
        readings.size() == 1
            && readings.get(0).first() == from + 1
            && outermost(0).noneMatch(i -> words.isOneOf(i, SET_OPERATIONS))
            // A list of new names for its columns.
            && IntStream.of(2, 3, 4)
                .noneMatch(
                    i ->
                        words.is(from + i, "(")
                            && readings
                                .get(0)
                                .alias(words)
                                .filter(words.name(from + i - 1)::equals)
                                .isPresent());
    this.alias = followed ? readings.get(0).alias(words).orElse(SOURCE) : null;
    findSubqueries();
    findInfluences(query.places());
  }

  public QueryShape shape(Provenance provenance) {
    Map<String, String> passedThrough = new HashMap<>();
    Map<String, Set<Influence>> influences = new HashMap<>();
    List<Item> items = items();
    Set<Influence> nested = influences(inOtherColumns.stream());
    boolean hasSourceStar = items.stream().anyMatch(this::isSourceStar);
    for (String column : Columns.names(output)) {
      Optional<Item> item =
          items.stream()
              .filter(it -> words.name(it.last()).equals(Columns.fold(column)))
              .findFirst();
      Optional<String> origin =
          item.isPresent() ? origin(item.get()) : sourceColumn(column).filter(it -> hasSourceStar);
      origin.ifPresent(name -> passedThrough.put(column, name));
      Set<Influence> own = new HashSet<>();
      if (origin.isEmpty()) {
        own.addAll(nested);
        own.addAll(influences(item.map(Item::range).orElseGet(() -> unnamed(items))));
        if (readsOtherTables() && item.map(this::mayReadOtherTable).orElse(true)) {
          own.add(new Influence.OtherTable());
        }
      }
      influences.put(column, own);
    }
    Set<String> choosing = new HashSet<>();
    Set<Influence> onRows =
        influences(
            IntStream.range(0, words.size())
                .filter(i -> i < select || i > from || inSubquery.get(i)));
    onRows.forEach(
        influence -> {
          if (influence instanceof Influence.Variable variable) {
            choosing.add(variable.name());
          }
        });
    boolean leavesRowsOut =
        alias == null
            || outermost(from).anyMatch(i -> words.isOneOf(i, Set.of("where", "join", ",")));
    return new QueryShape(
        output,
        passedThrough,
        influences,
        choosing,
        onRows.contains(new Influence.Chance()),
        combining(),
        leavesRowsOut,
        /* mayRepeatRows= */ true,
        readsOtherTables(),
        provenance);
  }

  /** One of the main SELECT's columns, by its first and last word. */
  private record Item(int first, int last) {
    IntStream range() {
      return IntStream.rangeClosed(first, last);
    }
  }

  private List<Item> items() {
    List<Item> items = new ArrayList<>();
    int first = select + (words.isOneOf(select + 1, Set.of("distinct", "all")) ? 2 : 1);
    for (int i = first; i <= from; i++) {
      if (i == from || (words.depth(i) == 0 && words.is(i, ","))) {
        items.add(new Item(first, i - 1));
        first = i + 1;
      }
    }
    return items;
  }

  private IntStream unnamed(List<Item> items) {
    return items.stream()
        .filter(item -> Columns.find(output, words.name(item.last())).isEmpty())
        .flatMapToInt(Item::range);
  }

  private boolean isSourceStar(Item item) {
    return words.is(item.last(), "*")
        && (item.first() == item.last() || words.name(item.first()).equals(alias));
  }

  /** The source column that an item gives unchanged, under whatever name. */
  private Optional<String> origin(Item item) {
    List<String> name = words.dotted(item.first());
    int after = item.first() + 2 * name.size() - 1;
    int rest = item.last() + 1 - after;
    boolean plain =
        rest == 0 || (rest == 1 && words.isName(after)) || (rest == 2 && words.is(after, "as"));
    return plain && (name.size() == 1 || (name.size() == 2 && name.get(0).equals(alias)))
        ? sourceColumn(name.get(name.size() - 1))
        : Optional.empty();
  }

  private Optional<String> sourceColumn(String name) {
    return Columns.find(source, name).filter(column -> alias != null).map(NestedField::name);
  }

  private boolean mayReadOtherTable(Item item) {
    return item.range()
        .filter(i -> words.isName(i) && !words.is(i - 1, "."))
        .anyMatch(
            i ->
                words.is(i + 1, ".")
                    ? !words.name(i).equals(alias)
                    : words.is(i, "select")
                        || !(words.is(i + 1, "(")
                            || words.is(i - 1, "as")
                            || words.isOneOf(i, KEYWORDS)
                            || sourceColumn(words.name(i)).isPresent()));
  }

  private boolean readsOtherTables() {
    return !tables.stream().allMatch(QueryOutline::isSource);
  }

  private @Nullable String combining() {
    if (tables.stream().noneMatch(QueryOutline::isSource)) {
      return null;
    }
    if (alias == null) {
      return "a form that Icelift cannot follow on Trino (it follows SELECT ... FROM ${source}, then joins and WHERE)";
    }
    if (words.is(select + 1, "distinct")) {
      return "DISTINCT";
    }
    for (int i = select; i < words.size(); i++) {
      if (!inSubquery.get(i)
          && words.is(i + 1, "(")
          && functions.get().combining().contains(words.name(i))) {
        return "an aggregate or a window function";
      }
      if (i > from
          && words.depth(i) == 0
          && !words.is(i - 1, ".")
          && words.isOneOf(i, COMBINING.keySet())) {
        return COMBINING.get(words.name(i));
      }
    }
    return null;
  }

  private void findSubqueries() {
    for (int start = 0; start < words.size(); start++) {
      if (start == select || !words.isOneOf(start, Set.of("select", "values", "unnest"))) {
        continue;
      }
      boolean amongColumns = true;
      for (int i = start; i < words.size() && words.depth(i) >= words.depth(start); i++) {
        boolean level = words.depth(i) == words.depth(start);
        amongColumns &= !(level && words.is(i, "from") && !words.is(i - 1, "distinct"));
        inSubquery.set(i, inSubquery.get(i) || !words.is(start, "unnest"));
        inOtherColumns.set(i, inOtherColumns.get(i) || amongColumns);
        if (level && words.is(start, "unnest") && words.is(i, ")")) {
          break;
        }
      }
    }
  }

  private void findInfluences(List<FilledSql.Place> places) {
    Map<Integer, Set<Influence>> variables = new HashMap<>();
    places.forEach(
        place ->
            variables
                .computeIfAbsent(place.start(), at -> new HashSet<>())
                .add(new Influence.Variable(place.variable())));
    for (int i = 0; i < words.size(); i++) {
      if (words.isOneOf(i, CLOCKS)
          || (words.is(i + 1, "(")
              && words.isName(i)
              && functions.get().random().contains(words.name(i)))) {
        influenceAt.put(i, Set.of(new Influence.Chance()));
      } else if (!variables.isEmpty()) {
        influenceAt.put(i, variables.getOrDefault(words.offset(i), Set.of()));
      }
    }
  }

  private Set<Influence> influences(IntStream indexes) {
    return indexes
        .boxed()
        .flatMap(i -> influenceAt.getOrDefault(i, Set.of()).stream())
        .collect(toSet());
  }

  private IntStream outermost(int start) {
    return IntStream.range(start, words.size()).filter(i -> words.depth(i) == 0);
  }

  private static boolean isSource(TableMention table) {
    return table.name().equals(List.of(SOURCE));
  }
}
