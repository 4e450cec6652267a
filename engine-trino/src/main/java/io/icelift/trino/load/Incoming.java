package io.icelift.trino.load;

import static io.icelift.trino.source.TrinoSource.INVALID;
import static io.icelift.trino.source.TrinoSource.KEPT;
import static java.util.Objects.requireNonNull;

import io.icelift.column.AddedColumn;
import io.icelift.config.TaskOptions;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.Rows;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.icelift.maintain.TimeBound;
import io.icelift.settings.TrinoSettings;
import io.icelift.trino.source.Queries;
import io.icelift.trino.source.TrinoSource;
import io.icelift.trino.sql.Server;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.Words;
import io.icelift.trino.table.Aging;
import io.icelift.trino.table.TrinoTarget;
import io.icelift.watermark.Window;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The queries that give a load's rows as the target would hold them: masked, converted and checked.
 * Their columns are {@link #cell cells}, {@link #KIND} and {@link TrinoSource#INVALID}.
 */
final class Incoming {
  static final String KIND = "icelift_kind";

  /** What an incoming row says about its key. Of two that are otherwise level, the first counts. */
  enum Kind {
    ROW(0),
    /** The source has it, and the SQL leaves it out. */
    LEFT_OUT(1),
    /** It lies before the table's cutoff. */
    AGED(2),
    /** The source has its key. */
    PRESENT(3);

    private final int rank;

    Kind(int rank) {
      this.rank = rank;
    }

    String sql() {
      return Integer.toString(rank);
    }

    String test() {
      return KIND + " = " + sql();
    }
  }

  private final LoadPlan plan;
  private final Queries queries;
  private final ZoneId zone;
  private final TrinoSettings settings;
  private final List<NestedField> ruled;
  private final Schema stored;
  private final @Nullable TimeBound cutoff;
  private final Matching.@Nullable ByKey upsert;

  Incoming(LoadPlan plan, Queries queries, Server server) {
    this.plan = plan;
    this.queries = queries;
    this.zone = server.zone();
    this.settings = server.settings();
    this.ruled = plan.columns().columns();
    this.stored = Columns.project(plan.schemaChange().result(), Columns.names(plan.columns()));
    this.cutoff =
        ((TrinoTarget) plan.target())
            .kept()
            .cutoff()
            .filter(it -> Columns.find(stored, it.column().name()).isPresent())
            .orElse(null);
    this.upsert = plan.matching() instanceof Matching.ByKey byKey ? byKey : null;
  }

  /** The loaded columns, as the target has them. */
  Schema columns() {
    return stored;
  }

  Optional<TimeBound> cutoff() {
    return Optional.ofNullable(cutoff);
  }

  /** What a loaded column is called in these queries: a name that no user's SQL can mean. */
  String cell(String column) {
    return "icelift_" + Columns.position(stored, column);
  }

  List<String> cells(List<String> columns) {
    return columns.stream().map(this::cell).toList();
  }

  List<String> cells() {
    return cells(Columns.names(stored));
  }

  /** The cells under their columns' names. */
  String named() {
    return Sql.list(Columns.names(stored), name -> cell(name) + " AS " + Sql.name(name));
  }

  /** Whether no key can come twice. */
  boolean hasUniqueKeys() {
    return upsert != null
        && upsert.keyIsSourceKey()
        && plan.rows() instanceof Rows.Copy copy
        && ((TrinoSource) copy.source()).enforcesKey()
        && upsert.key().stream()
            .allMatch(
                name ->
                    Casts.isSame(
                        Columns.find(plan.columns(), name).orElseThrow().type(),
                        Columns.find(stored, name).orElseThrow().type()));
  }

  /** {@code replace_where}, over the target's columns by name. */
  String scope() {
    return plan.scope() == null
        ? "TRUE"
        : Words.zoned(plan.scope(), plan.schemaChange().result(), zone);
  }

  /** The readings of the source, in the order in which they must run. */
  List<String> readings() {
    Rows rows = plan.rows();
    boolean needsLeftOut =
        upsert != null && rows.deletesLeftOut() && (plan.meetsTarget() || !upsert.keyIsSourceKey());
    List<String> readings = new ArrayList<>();
    if (needsLeftOut && rows instanceof Rows.Query) {
      // Before the query: a row that enters the window in between must not look left out.
      readings.add(asStored(keys(identifying(), rows.window()), Kind.LEFT_OUT));
    }
    readings.add(rows(needsLeftOut, UnaryOperator.identity()));
    if (upsert != null
        && plan.meetsTarget()
        && upsert.presence() == Matching.Presence.SOURCE_KEYS) {
      readings.add(asStored(keys(upsert.key(), null), Kind.PRESENT));
    }
    return readings;
  }

  /**
   * The rows to load.
   *
   * @param flagged whether those that fail a condition come too
   * @param cut changes the query that <code>${source}</code> stands for
   */
  String rows(boolean flagged, UnaryOperator<String> cut) {
    return asStored(read(flagged, cut), Kind.LEFT_OUT);
  }

  /** As {@link #rows}, before any mask or conversion. */
  String read(boolean flagged, UnaryOperator<String> cut) {
    if (plan.rows() instanceof Rows.Copy copy) {
      return ((TrinoSource) copy.source())
          .select(
              new TrinoSource.Reading(
                  Columns.names(copy.schema()), copy.window(), copy.condition(), flagged));
    }
    Rows.Query query = (Rows.Query) plan.rows();
    String source =
        query.source() instanceof TrinoSource table ? cut.apply(table.view(query.window())) : null;
    return "SELECT *, TRUE AS %s, 0 AS %s FROM (%s)"
        .formatted(KEPT, INVALID, queries.select(query, source));
  }

  /** An expression that fails its query, naming the row by these of its columns. */
  String failure(List<String> key, String reason) {
    Map<NestedField, String> row = new LinkedHashMap<>();
    key.stream()
        .flatMap(name -> Columns.find(stored, name).stream())
        .forEach(column -> row.put(column, cell(column.name())));
    return Sql.failure("Cannot load ", row, " into " + plan.target().name() + ": " + reason);
  }

  private List<String> identifying() {
    return upsert == null
        ? List.of()
        : Stream.concat(upsert.key().stream(), upsert.version().stream()).toList();
  }

  /** Just these loaded columns of the source's rows, whatever the SQL does with them. */
  private String keys(List<String> columns, @Nullable Window window) {
    Map<String, String> origins = new HashMap<>();
    if (plan.rows() instanceof Rows.Query query) {

      origins.putAll(query.shape().passedThrough());
    } else {

      Columns.names(plan.rows().schema()).forEach(name -> origins.put(name, name));
    }
    origins.keySet().retainAll(columns);
    return "SELECT %s, FALSE AS %s, 0 AS %s FROM (%s)"
        .formatted(
            Sql.list(
                plan.rows().schema().columns(),
                column ->
                    Sql.cast(
                            Optional.ofNullable(origins.get(column.name()))
                                .map(Sql::name)
                                .orElse("NULL"),
                            column.type())
                        + " AS "
                        + Sql.name(column.name())),
            KEPT,
            INVALID,
            ((TrinoSource) requireNonNull(plan.rows().source()))
                .select(
                    new TrinoSource.Reading(
                        origins.values().stream().distinct().toList(), window, null, false)));
  }

  /**
   * @param unkept the kind of the rows that are not {@link TrinoSource#KEPT}
   */
  private String asStored(String read, Kind unkept) {
    String masked =
        "SELECT %s, %s, %s FROM (%s)"
            .formatted(
                Sql.list(ruled, column -> masked(column) + " AS " + cell(column.name())),
                KEPT,
                INVALID,
                read);
    Schema declared = Columns.project(plan.schemaChange().shape().columns(), Columns.names(stored));
    String converted =
        converted(converted(masked, plan.columns(), declared, true), declared, stored, false);
    List<String> key = plan.schemaChange().shape().key();
    StringBuilder kind = new StringBuilder("CASE WHEN NOT " + KEPT + " THEN " + unkept.sql());
    for (NestedField column : stored.columns()) {
      if (column.isRequired()) {
        kind.append(
            " WHEN %s IS NULL THEN %s"
                .formatted(
                    cell(column.name()),
                    failure(
                        key,
                        "column %s is NULL, and the table requires a value. Make the column optional, or leave such rows out."
                            .formatted(column.name()))));
      }
    }
    if (plan.scope() != null) {
      kind.append(
          " WHEN NOT %s THEN %s"
              .formatted(
                  Sql.holds(scope()),
                  failure(
                      key,
                      "it lies outside replace_where (%s). Select only rows that meet it, or widen it."
                          .formatted(plan.scope()))));
    }
    if (cutoff != null) {
      kind.append(" WHEN %s THEN %s".formatted(Aging.older(cutoff), Kind.AGED.sql()));
    }
    return "SELECT %s, %s ELSE %s END AS %s, %s FROM (SELECT *, %s FROM (%s))"
        .formatted(
            String.join(", ", cells()), kind, Kind.ROW.sql(), KIND, INVALID, named(), converted);
  }

  private String masked(NestedField column) {
    Optional<AddedColumn> added = plan.rules().added(column.name());
    if (added.isPresent()) {
      return Masks.value(added.get());
    }
    String value =
        Masks.apply(
            plan.rules(),
            Columns.find(plan.rows().schema(), column.name()).orElseThrow(),
            Sql.name(column.name()),
            settings);
    // Of a row that is left out, only what identifies it is staged.
    return upsert == null || identifying().contains(column.name())
        ? value
        : "IF(" + KEPT + ", " + value + ")";
  }

  private String converted(String query, Schema from, Schema to, boolean asked) {
    Map<NestedField, String> key = new LinkedHashMap<>();
    plan.schemaChange()
        .shape()
        .key()
        .forEach(name -> Columns.find(from, name).ifPresent(column -> key.put(column, cell(name))));
    boolean lenient = plan.invalidValues() == TaskOptions.InvalidValues.SET_NULL;
    StringBuilder invalid = new StringBuilder(INVALID);
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < ruled.size(); i++) {
      String name = ruled.get(i).name();
      Type before = from.columns().get(i).type();
      Type after = to.columns().get(i).type();
      String cell = cell(name);
      String value =
          Casts.convert(cell, before, after, asked, zone)
              .orElseThrow(() -> unconvertible(name, before, after));
      if (!value.equals(cell) && lenient) {
        invalid.append(" + IF(%s IS NOT NULL AND %s IS NULL, 1, 0)".formatted(cell, value));
      } else if (!value.equals(cell)) {
        String failure =
            Sql.failure(
                "Cannot load ",
                key,
                " into %s: its %s cannot be stored unchanged as %s. Give the column a type that holds it (column_types, then --full-refresh), or set invalid_values: set_null."
                    .formatted(plan.target().name(), name, after));
        value =
            "coalesce(%s, IF(%s IS NOT NULL, %s))".formatted(value, cell, Sql.cast(failure, after));
      }
      cells.add(value + " AS " + cell);
    }
    return "SELECT %s, %s, %s AS %s FROM (%s)"
        .formatted(String.join(", ", cells), KEPT, invalid, INVALID, query);
  }

  private static IceliftException unconvertible(String column, Type from, Type to) {
    return new IceliftException(
        Fault.CONFIG,
        "Column %s comes as %s, and on Trino Icelift cannot vouch for its values as %s. CAST it in a query, or use engine_type SPARK."
            .formatted(column, from, to));
  }
}
