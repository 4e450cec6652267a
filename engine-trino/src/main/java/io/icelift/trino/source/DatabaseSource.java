package io.icelift.trino.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.config.Datasource;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Observation;
import io.icelift.engine.SourceDescription;
import io.icelift.error.Problem;
import io.icelift.jdbc.dialect.OpenWrites;
import io.icelift.lineage.Dataset;
import io.icelift.load.Columns;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Outliers;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A table of MySQL or PostgreSQL, read by a query that Trino passes to the database. */
public final class DatabaseSource implements TrinoSource {
  /** The start of the JDBC URL of each connector's databases. */
  public static final Map<String, String> CONNECTORS =
      Map.of("mysql", "jdbc:mysql:", "postgresql", "jdbc:postgresql:");

  private static final Pattern CLOCK =
      Pattern.compile(
          "now|sysdate|cur(date|time)|current_(date|time|timestamp)|localtime(stamp)?|(from_)?unix_?time(stamp)?|(clock|statement|transaction|to)_timestamp|timestamptz|age");
  private static final Pattern RELATIVE_DAY =
      Pattern.compile("(?i)'(now|today|yesterday|tomorrow)'");

  private final Database database;
  private final RemoteTable table;
  private final boolean keepsBusinessTime;
  private final boolean namesRows;
  private final Map<String, Read> columns = new LinkedHashMap<>();
  private final SourceDescription description;

  /**
   * @param lenient whether a value that its type cannot hold becomes NULL
   */
  private record Read(RemoteTable.Column column, Carrier carrier, boolean lenient) {}

  private record Largest(@Nullable Mark value, Instant clock, @Nullable ZoneOffset serverOffset) {}

  private DatabaseSource(
      Database database, RemoteTable table, Datasource datasource, TaskOptions options) {
    this.database = database;
    this.table = table;
    this.keepsBusinessTime = table.keepsTimeOf(database.session().zone());
    this.namesRows = options.columnOptions().masks().isEmpty();
    Map<String, Type> retyped = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    retyped.putAll(options.columnTypes());
    Map<String, String> unreadable = new HashMap<>();
    for (RemoteTable.Column column : table.columns()) {
      boolean asText = Types.StringType.get().equals(retyped.get(column.name()));
      // Java and the databases print different digits.
      boolean floating =
          column.value() != null && column.value().type().typeId() == Type.TypeID.FLOAT;
      Carrier carrier = asText && !floating ? column.text() : column.value();
      if (carrier == null) {
        unreadable.put(
            column.name(),
            "its type %s has no Iceberg equivalent. Read its text with column_types: {%s: string}, or leave it out with exclude_columns."
                .formatted(column.info().typeName(), column.name()));
      } else if (column.textShowsZone() && !keepsBusinessTime && holdsText(carrier.type())) {
        unreadable.put(
            column.name(),
            "its text would show the zone of Trino's connection, %s. Leave it out with exclude_columns, or load the table on Spark."
                .formatted(table.sessionZone()));
      } else {
        // NULLs in the key would make different rows look like one.
        boolean lenient =
            options.invalidValues() == TaskOptions.InvalidValues.SET_NULL
                && carrier.checked()
                && !table.info().primaryKey().contains(column.name());
        columns.put(column.name(), new Read(column, carrier, lenient));
      }
    }
    this.description =
        new SourceDescription(
            String.join(".", table.name()) + " in " + datasource,
            schema(),
            columns.keySet().containsAll(table.info().primaryKey())
                ? table.info().primaryKey()
                : List.of(),
            table.info().comment(),
            unreadable);
  }

  /** Finds the table that is spelt exactly so, or else the only one ignoring case. */
  public static DatabaseSource open(
      Session session, Datasource datasource, List<String> name, TaskOptions options) {
    if (datasource.maxRowsPerSecond() > 0) {
      throw new Problem(
              "source_db",
              datasource.name(),
              "has the option max_rows_per_second, which Trino would not keep to. Remove it, or use engine_type SPARK.")
          .failure();
    }
    Database database =
        datasource.syntax() == SqlSyntax.MYSQL
            ? new MySql(session, datasource)
            : new Postgres(session, datasource);
    List<RemoteTable> found =
        database.find(name.size() > 1 ? name.get(0) : null, name.get(name.size() - 1));
    List<RemoteTable> exact =
        found.stream().filter(it -> it.name().subList(2 - name.size(), 2).equals(name)).toList();
    List<RemoteTable> meant = exact.isEmpty() ? found : exact;
    if (meant.size() != 1) {
      throw new Problem(
              "source_table",
              String.join(".", name),
              meant.isEmpty()
                  ? "not a table or view that Trino's catalog %s can see. Check its name and database, and the privileges of the catalog's user."
                      .formatted(database.catalog())
                  : "names several tables in Trino's catalog %s. Write it as one of: %s."
                      .formatted(
                          database.catalog(), Sql.list(meant, it -> String.join(".", it.name()))))
          .failure();
    }
    return new DatabaseSource(database, meant.get(0), datasource, options);
  }

  @Override
  public SourceDescription description() {
    return description;
  }

  @Override
  public List<Dataset> datasets() {
    return List.of(
        new Dataset(List.of(database.catalog(), table.name().get(0), table.name().get(1))));
  }

  @Override
  public boolean enforcesKey() {
    return true;
  }

  @Override
  public String select(Reading reading) {
    List<String> sent =
        Stream.concat(reading.columns().stream(), description.primaryKey().stream())
            .distinct()
            .toList();
    UnaryOperator<String> raw = name -> "c" + sent.indexOf(name);
    List<String> tests = new ArrayList<>();
    Optional.ofNullable(reading.window())
        .filter(window -> !window.isUnbounded())
        .map(this::within)
        .ifPresent(tests::add);
    String kept = "1";
    String condition = reading.condition();
    if (condition != null) {
      requireZoneless(condition);
      if (reading.flagged()) {
        kept = "CASE WHEN (" + database.escape(condition) + ") THEN 1 ELSE 0 END";
      } else {
        tests.add(database.escape(condition));
      }
    }
    String query =
        "SELECT %s, %s AS kept FROM %s WHERE %s"
            .formatted(
                Sql.list(sent, name -> send(read(name)) + " AS " + raw.apply(name)),
                kept,
                table.info().sql(),
                Sql.all(tests));
    Map<NestedField, String> key = new LinkedHashMap<>();
    for (String name : namesRows ? description.primaryKey() : List.<String>of()) {
      key.put(
          Columns.find(description.schema(), name).orElseThrow(),
          read(name).carrier().receive().apply(raw.apply(name)));
    }
    String invalid =
        reading.columns().stream()
            .filter(name -> read(name).lenient())
            .map(name -> " + IF(" + isInvalid(read(name), raw.apply(name)) + ", 1, 0)")
            .collect(joining("", "0", ""));
    return "SELECT %s, kept = 1 AS %s, %s AS %s FROM %s"
        .formatted(
            Sql.list(
                reading.columns(),
                name -> receive(read(name), raw.apply(name), key) + " AS " + Sql.name(name)),
            KEPT,
            invalid,
            INVALID,
            database.relation(query));
  }

  @Override
  public Observation observe(String column, Window window, @Nullable Watermark previous) {
    Read read = read(column);
    List<String> tests = new ArrayList<>(bounds(window));
    tests.add(quoted(read) + " IS NOT NULL");
    Optional.ofNullable(read.column().invalid()).ifPresent(test -> tests.add("NOT (" + test + ")"));
    Largest ofAll = largest(read, tests);
    Mark largest = ofAll.value();
    if (largest != null && largest.kind() != Mark.Kind.INTEGER) {
      Mark present =
          Mark.present(
              largest.kind(), ofAll.clock(), database.session().zone(), ofAll.serverOffset());
      if (largest.value() > present.value()) {
        tests.add(database.compare(quoted(read), "<=", present));
        largest = largest(read, tests).value();
      }
    }
    if (largest != null && Outliers.arePossible(largest, previous, 0)) {
      largest = Outliers.largestOther(largest, largestIntegers(read, tests), previous);
    }
    if (largest == null && (previous == null || previous.largest() == null)) {
      return new Observation.Database(null, ofAll.value(), ofAll.clock(), Duration.ZERO);
    }
    OpenWrites look = database.openTransactions(table.info().sql());
    return new Observation.Database(
        largest,
        ofAll.value(),
        look.clock(),
        table.info().writtenElsewhere() ? null : look.oldest());
  }

  private List<Mark> largestIntegers(Read read, List<String> tests) {
    String query =
        "SELECT %s AS icelift_value FROM %s WHERE %s ORDER BY %s DESC LIMIT %d"
            .formatted(
                send(read), table.info().sql(), Sql.all(tests), quoted(read), Outliers.LOOKED_AT);
    String value = read.carrier().receive().apply("icelift_value");
    return database
        .session()
        .list(
            "read " + description.name(),
            "SELECT %s FROM %s ORDER BY %s DESC"
                .formatted(Sql.markText(value, Mark.Kind.INTEGER), database.relation(query), value),
            row -> requireNonNull(Sql.mark(row.getString(1), Mark.Kind.INTEGER)));
  }

  private Largest largest(Read read, List<String> tests) {
    Mark.Kind kind = Mark.Kind.of(read.carrier().type()).orElseThrow();
    String query =
        "SELECT (SELECT %s FROM %s WHERE %s ORDER BY %s DESC LIMIT 1) AS largest, %s"
            .formatted(
                send(read) + " AS icelift_value",
                table.info().sql(),
                Sql.all(tests),
                quoted(read),
                database.clock());
    return database
        .session()
        .one(
            "read " + description.name(),
            "SELECT %s, icelift_clock, icelift_ahead FROM %s"
                .formatted(
                    Sql.markText(read.carrier().receive().apply("largest"), kind),
                    database.relation(query)),
            row ->
                new Largest(
                    Sql.mark(row.getString(1), kind),
                    requireNonNull(OpenWrites.instant(row, 2)),
                    row.getObject(3) == null ? null : ZoneOffset.ofTotalSeconds(row.getInt(3))));
  }

  /** An invalid value is in every window, as the NULL that it becomes or to fail the load. */
  private String within(Window window) {
    Read read = read(window.column());
    List<@Nullable String> choices = new ArrayList<>();
    choices.add(Sql.all(bounds(window)));
    if (window.hasNulls()) {
      choices.add(quoted(read) + " IS NULL");
      choices.add(read.lenient() ? read.column().invalid() : read.column().lowest());
    }
    return choices.stream().filter(Objects::nonNull).collect(joining(" OR "));
  }

  private List<String> bounds(Window window) {
    String column = quoted(read(window.column()));
    return window.bounds().stream()
        .map(bound -> database.compare(column, bound.operator(), bound.mark()))
        .toList();
  }

  /** A condition means what it does on Spark only if no zone enters into it. */
  private void requireZoneless(String condition) {
    if (keepsBusinessTime) {
      return;
    }
    Set<String> names = SqlScripts.namesCompared(condition, database.syntax());
    Stream<String> instants =
        table.columns().stream()
            .filter(RemoteTable.Column::textShowsZone)
            .map(RemoteTable.Column::name)
            .filter(name -> names.contains(Columns.fold(name)));
    Stream<String> clocks =
        Stream.concat(
            names.stream()
                .filter(
                    name ->
                        CLOCK.matcher(name).matches()
                            && Columns.find(description.schema(), name).isEmpty()),
            RELATIVE_DAY.matcher(condition).results().map(MatchResult::group));
    Optional<String> zoned = Stream.concat(instants, clocks).findFirst();
    if (zoned.isPresent()) {
      throw new Problem(
              "custom_sql",
              condition,
              "uses %s, and Trino's connection to the database keeps the zone %s rather than %s. Write it as a query: SELECT * FROM ${source} WHERE ..."
                  .formatted(zoned.get(), table.sessionZone(), database.session().zone()))
          .failure();
    }
  }

  private String receive(Read read, String raw, Map<NestedField, String> key) {
    String value = read.carrier().receive().apply(raw);
    if (!read.carrier().checked() || read.lenient()) {
      return value;
    }
    String name = read.column().name();
    String failure =
        Sql.failure(
            "Column %s of %s holds a value that is no valid %s, in "
                .formatted(name, description.name(), read.carrier().type()),
            key,
            ". Correct it in the source, or keep its text with column_types: {%s: string}, or load it as NULL with invalid_values: set_null."
                .formatted(name));
    return "coalesce(%s, IF(%s IS NOT NULL AND kept = 1, %s))"
        .formatted(value, raw, Sql.cast(failure, read.carrier().type()));
  }

  private static String isInvalid(Read read, String raw) {
    return raw + " IS NOT NULL AND " + read.carrier().receive().apply(raw) + " IS NULL";
  }

  private String send(Read read) {
    return read.carrier().send().apply(quoted(read));
  }

  private String quoted(Read read) {
    return read.column().info().sql();
  }

  private Read read(String name) {
    return requireNonNull(columns.get(name), name);
  }

  private static boolean holdsText(Type type) {
    return (type.isListType() ? type.asListType().elementType() : type)
        .equals(Types.StringType.get());
  }

  private Schema schema() {
    List<NestedField> fields = new ArrayList<>();
    for (Read read : columns.values()) {
      Type type = read.carrier().type();
      int id = fields.size() + 1;
      fields.add(
          NestedField.builder()
              .withId(id)
              .withName(read.column().name())
              .isOptional(!read.column().info().notNull() || read.lenient())
              .ofType(
                  type.isListType()
                      ? Types.ListType.ofOptional(
                          columns.size() + id, type.asListType().elementType())
                      : type)
              .withDoc(read.column().info().comment())
              .build());
    }
    return new Schema(fields);
  }
}
