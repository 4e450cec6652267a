package io.icelift.trino.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.Datasources;
import io.icelift.config.TableName;
import io.icelift.config.TaskOptions;
import io.icelift.engine.QueryShape;
import io.icelift.engine.Rows;
import io.icelift.engine.SourceDescription;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Provenance;
import io.icelift.load.Columns;
import io.icelift.sql.FilledSql;
import io.icelift.trino.sql.QueryOutline;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TableMention;
import io.icelift.trino.sql.TrinoTypes;
import io.icelift.trino.sql.Words;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Users' SQL, made to read its tables as loads do: a datasource's through {@link DatabaseSource},
 * and the lake's with instants in the business zone.
 */
public final class Queries {
  private static final Set<String> CHANGING_ROWS = Set.of("delete", "update", "merge");

  private final Session session;
  private final Datasources datasources;
  private final Map<List<String>, DatabaseSource> opened = new HashMap<>();
  private final IdentityHashMap<QueryShape, List<Session.Column>> results = new IdentityHashMap<>();
  private TaskOptions options = TaskOptions.defaults();

  public Queries(Session session, Datasources datasources) {
    this.session = session;
    this.datasources = datasources;
  }

  public QueryShape describe(FilledSql query, @Nullable TrinoSource source, TaskOptions reading) {
    options = reading;
    opened.clear();
    List<Session.Column> columns =
        session.columns(
            "run custom_sql",
            over(
                query.text(),
                source == null ? null : readable(source, Words.of(query.text())).view(null)));
    Set<String> names = new HashSet<>();
    AtomicInteger ids = new AtomicInteger(columns.size());
    List<NestedField> fields = new ArrayList<>();
    for (Session.Column column : columns) {
      if (!names.add(Columns.fold(column.name()))) {
        throw new IceliftException(
            Fault.CONFIG,
            "The query gives two columns named " + column.name() + ". Rename one with AS.");
      }
      fields.add(
          NestedField.optional(
              fields.size() + 1, column.name(), typeOf(column, ids::incrementAndGet)));
    }
    Schema sourceColumns = source == null ? new Schema() : source.description().schema();
    QueryShape shape =
        new QueryOutline(query, new Schema(fields), sourceColumns, session.server()::functions)
            .shape(Provenance.ofTables(tables(query.text(), false)));
    results.put(shape, columns);
    return shape;
  }

  /**
   * A query that has been described, with its columns in Iceberg's types.
   *
   * @param source the query that <code>${source}</code> stands for
   */
  public String select(Rows.Query query, @Nullable String source) {
    List<Session.Column> columns = requireNonNull(results.get(query.shape()));
    return "SELECT %s FROM (%s) AS result (%s)"
        .formatted(
            Sql.list(
                columns,
                column -> value(column, query.shape().schema()) + " AS " + Sql.name(column.name())),
            over(query.sql(), source),
            Sql.list(columns, column -> Sql.name(column.name())));
  }

  /** The tables that SQL writes, or those that it reads, as far as it names their catalogs. */
  public Set<Dataset> tables(String sql, boolean written) {
    Words words = Words.of(sql);
    return TableMention.in(words).stream()
        .filter(table -> table.written() == written)
        .map(table -> fullName(table, words))
        .flatMap(
            name ->
                Optional.ofNullable(opened.get(name))
                    .map(source -> source.datasets().stream())
                    .orElseGet(() -> Stream.of(new Dataset(name)).filter(it -> name.size() == 3)))
        .collect(toSet());
  }

  /** The SQL with its tables replaced by the queries that read them exactly. */
  public String resolve(String sql) {
    Words words = Words.of(sql);
    List<Words.Edit> edits = new ArrayList<>();
    // A view keeps its SQL, which must go on following its tables.
    boolean definesView =
        IntStream.range(0, 5).anyMatch(i -> words.is(0, "create") && words.is(i, "view"));
    for (TableMention table : definesView ? List.<TableMention>of() : TableMention.in(words)) {
      List<String> name = fullName(table, words);
      String last = name.get(name.size() - 1);
      if (table.written() && table.first() <= 2 && words.isOneOf(0, CHANGING_ROWS)) {
        edits.addAll(zonedInPlace(table, name, words));
      } else if (!table.written()
          && name.size() > 1
          && !name.contains("information_schema")
          && !words.is(0, "show")
          && !words.isOneOf(table.last() + 1, Set.of("(", "for"))) {
        reading(name, words)
            .map(
                query ->
                    "("
                        + query
                        + ")"
                        + (table.alias(words).isPresent() ? "" : " AS " + Sql.name(last)))
            .ifPresent(text -> edits.add(new Words.Edit(table.first(), table.last(), text)));
      }
    }
    return words.with(edits);
  }

  private String over(String query, @Nullable String source) {
    String sql = resolve(query);
    return source == null
        ? sql
        : "WITH %s AS (%s) SELECT * FROM (%s)".formatted(Rows.Query.SOURCE_VIEW, source, sql);
  }

  /** The name of a datasource's table may leave out the database instead. */
  private List<String> fullName(TableMention table, Words words) {
    return table.name().size() == 2 && datasources.find(table.name().get(0)).isPresent()
        ? table.name()
        : table.nameIn(session.inUse(), words);
  }

  private Optional<String> reading(List<String> name, Words words) {
    if (isInLake(name)) {
      return zoned(name, words);
    }
    return datasources
        .find(name.get(0))
        .filter(datasource -> name.size() <= 3)
        .map(
            datasource ->
                opened.computeIfAbsent(
                    name,
                    key ->
                        DatabaseSource.open(
                            session, datasource, name.subList(1, name.size()), options)))
        .map(source -> readable(source, words).view(null));
  }

  /** A column that cannot be read is not silently missing from a {@code *}. */
  private static TrinoSource readable(TrinoSource source, Words words) {
    SourceDescription table = source.description();
    for (int i = 0; i < words.size(); i++) {
      boolean star = words.is(i, "*") && words.isOneOf(i - 1, Set.of("select", ",", "."));
      for (String column : table.unreadable().keySet()) {
        if (star || words.name(i).equals(Columns.fold(column))) {
          Columns.requireReadable(column, table.unreadable(), table.name());
        }
      }
    }
    return source;
  }

  private Optional<String> zoned(List<String> table, Words words) {
    List<Session.Column> columns = columnsToZone(table);
    Predicate<Session.Column> shifted =
        column ->
            isInstant(column) && words.usesBeyondComparing(column.name()).findAny().isPresent();
    if (columns.stream().noneMatch(shifted)) {
      return Optional.empty();
    }
    return Optional.of(
        "SELECT %s FROM %s"
            .formatted(
                Sql.list(
                    columns,
                    column ->
                        (shifted.test(column)
                                ? Sql.inZone(Sql.name(column.name()), session.zone()) + " AS "
                                : "")
                            + Sql.name(column.name())),
                Sql.name(TableName.of(table))));
  }

  /** No query can stand in for the table whose rows change, so each use of an instant is zoned. */
  private List<Words.Edit> zonedInPlace(TableMention table, List<String> name, Words words) {
    String qualifier = table.alias(words).orElse(name.get(name.size() - 1));
    int body =
        IntStream.range(table.last(), words.size())
            .filter(i -> words.depth(i) == 0 && words.isOneOf(i, Set.of("where", "set", "on")))
            .findFirst()
            .orElse(words.size());
    return columnsToZone(name).stream()
        .filter(Queries::isInstant)
        .flatMapToInt(column -> words.usesBeyondComparing(column.name()))
        .filter(i -> i > body)
        .filter(
            i -> words.is(i - 1, ".") ? words.name(i - 2).equals(qualifier) : isOwnValue(i, words))
        .mapToObj(i -> words.inZone(i, session.zone()))
        .toList();
  }

  /** Whether a bare column is neither being given a value, nor a subquery's. */
  private static boolean isOwnValue(int column, Words words) {
    return !(words.is(column + 1, "=") && words.isOneOf(column - 1, Set.of("set", ",")))
        && words
            .openingsAround(column)
            .noneMatch(
                i -> words.is(i - 1, "insert") || words.isOneOf(i + 1, Set.of("select", "with")));
  }

  /** None unless Trino gives the table's instants in another zone than the business zone. */
  private List<Session.Column> columnsToZone(List<String> name) {
    if (!isInLake(name) || session.zone().normalized().equals(ZoneOffset.UTC)) {
      return List.of();
    }
    TableName table = TableName.of(name);
    return session.columns("read " + table, "SELECT * FROM " + Sql.name(table));
  }

  private boolean isInLake(List<String> name) {
    return name.size() == 3 && session.server().lakeCatalogs().contains(name.get(0));
  }

  private static boolean isInstant(Session.Column column) {
    return column.type().matches("timestamp.* with time zone");
  }

  private static Type typeOf(Session.Column column, IntSupplier ids) {
    if (column.type().matches("json|uuid|ipaddress|time(\\(\\d+\\))?")) {
      return Types.StringType.get();
    }
    return TrinoTypes.parse(column.type(), ids)
        .orElseThrow(
            () ->
                new IceliftException(
                    Fault.CONFIG,
                    "Column %s of the query is %s, which cannot be loaded. CAST it to another type."
                        .formatted(column.name(), column.type())));
  }

  private static String value(Session.Column column, Schema schema) {
    String name = Sql.name(column.name());
    Type type = Columns.find(schema, column.name()).orElseThrow().type();
    if (column.type().equals("json")) {
      return "json_format(" + name + ")";
    }
    if (column.type().startsWith("char")) {
      return "rtrim(" + Sql.cast(name, type) + ", ' ')";
    }
    return type.typeId() == Type.TypeID.UNKNOWN ? name : Sql.cast(name, type);
  }
}
