package io.icelift.trino.load;

import static io.icelift.trino.load.Incoming.KIND;
import static java.util.Objects.requireNonNullElse;

import io.icelift.config.TaskOptions;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import io.icelift.trino.load.Incoming.Kind;
import io.icelift.trino.sql.Sql;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a load's staged rows do to a target: which are written, and which of the target's go. The
 * rules are those of Spark's merge.
 */
final class Changes {
  /** Old rows meet one of this many markers, so that no one worker gets all of them. */
  private static final int MARKERS = 256;

  private static final String INSERTS = "icelift_inserts";

  private final LoadPlan plan;
  private final Incoming incoming;
  private final String staged;
  private final String range;
  private final String cells;
  private final Matching.@Nullable ByKey upsert;

  /**
   * Takes the staged rows, as a table or a subquery.
   *
   * @param range a condition that all of the target's rows meet that they can match
   */
  Changes(LoadPlan plan, Incoming incoming, String staged, String range) {
    this.plan = plan;
    this.incoming = incoming;
    this.staged = staged;
    this.range = range;
    this.cells = String.join(", ", incoming.cells());
    this.upsert = plan.matching() instanceof Matching.ByKey byKey ? byKey : null;
  }

  /** The columns in which an incoming row must equal a target's row to match it. */
  static List<String> matchedColumns(Matching matching) {
    if (matching instanceof Matching.ByKey upsert) {
      return upsert.presence() == Matching.Presence.ASSUMED ? upsert.key() : List.of();
    }
    return matching instanceof Matching.ByContent append ? append.compared() : List.of();
  }

  /** A query of how many rows are written, and how many go. */
  String counts() {
    return "SELECT count_if(writes), coalesce(sum(gone), 0) + (%s) FROM (%s)"
        .formatted(clearsRows() ? withoutSuccessor() : "0", decided());
  }

  /** A query of how many rows go, and are not replaced by a row of their key. */
  String withoutSuccessor() {
    return clearsRows()
        ? "SELECT count(*) FROM %s WHERE %s".formatted(target(plan), incoming.scope())
        : "SELECT sum(gone) FROM (%s) WHERE NOT writes".formatted(decided());
  }

  /** A query of the staged rows, with all of the target's columns. */
  String asTheyAre() {
    return "SELECT " + allColumns() + " FROM " + staged;
  }

  /** A query of the rows that are written, with all of the target's columns. */
  String written() {
    return "SELECT %s FROM (%s) WHERE writes".formatted(allColumns(), decided());
  }

  /** A query of the target's rows afterwards. */
  String afterwards() {
    if (!plan.target().hasRows()) {
      return written();
    }
    String all = Sql.list(Columns.names(plan.schemaChange().result()), Sql::name);
    return "%s UNION ALL SELECT %s FROM %s t LEFT JOIN (SELECT * FROM (%s) WHERE NOT %s) s ON %s WHERE s.%s IS NULL"
        .formatted(written(), all, target(plan), orders(), INSERTS, meeting("0"), INSERTS);
  }

  /**
   * The one statement that makes the changes. A MERGE, unlike an INSERT, fails if rows were added
   * after it began; the guard covers the time before.
   */
  String merge(String guard) {
    List<String> names = Columns.names(incoming.columns());
    return "MERGE INTO %s t USING (SELECT * FROM (%s) WHERE %s) s ON %s WHEN MATCHED THEN DELETE WHEN NOT MATCHED AND s.%s THEN INSERT (%s) VALUES (%s)"
        .formatted(
            Sql.name(plan.target().name()),
            orders(),
            guard,
            meeting("crc32(to_utf8(t.\"$path\")) % " + MARKERS),
            INSERTS,
            Sql.list(names, Sql::name),
            Sql.list(names, name -> "s." + incoming.cell(name)));
  }

  /** The rows to insert, and markers that meet the rows to delete. */
  private String orders() {
    String orders =
        "SELECT %s, whole AS icelift_whole, CAST(NULL AS bigint) AS icelift_marker, %s FROM (%s) CROSS JOIN (VALUES TRUE, FALSE) AS two (%s) WHERE IF(%s, writes, gone > 0)"
            .formatted(cells, INSERTS, decided(), INSERTS, INSERTS);
    return clearsRows()
        ? "%s UNION ALL SELECT %s, NULL, marker, FALSE FROM UNNEST(sequence(0, %d)) AS markers (marker)"
            .formatted(orders, Sql.list(incoming.cells(), cell -> "NULL"), MARKERS - 1)
        : orders;
  }

  /** When an order {@code s} deletes a row {@code t}. */
  private String meeting(String marker) {
    if (clearsRows()) {
      return "s.icelift_marker = %s AND (%s)".formatted(marker, incoming.scope());
    }
    if (upsert == null || !plan.meetsTarget()) {
      return "FALSE";
    }
    return "%s AND NOT s.%s AND (%s) AND (%s OR (%s))"
        .formatted(
            sameKey(upsert, name -> "t." + Sql.name(name)),
            INSERTS,
            range,
            upsert.keysPerScope() ? "FALSE" : "s.icelift_whole",
            incoming.scope());
  }

  /**
   * The cells, and for each row whether it {@code writes}, how many of the target's are {@code
   * gone} for it, and whether those are the {@code whole} of its key or just the ones in scope.
   */
  private String decided() {
    String rows = upsert == null ? staged : latest(upsert);
    if (plan.meetsTarget() && upsert != null) {
      return againstKeys(upsert, rows);
    }
    if (plan.meetsTarget() && plan.matching() instanceof Matching.ByContent append) {
      return againstContent(append);
    }
    return "SELECT %s, %s AS writes, 0 AS gone, FALSE AS whole FROM %s"
        .formatted(cells, Kind.ROW.test(), rows);
  }

  /** One row for each key. */
  private String latest(Matching.ByKey byKey) {
    if (incoming.hasUniqueKeys() && byKey.presence() != Matching.Presence.SOURCE_KEYS) {
      return staged;
    }
    List<String> order =
        new ArrayList<>(List.of(byKey.keyIsSourceKey() ? KIND : Kind.PRESENT.test()));
    incoming.cells(byKey.version()).forEach(cell -> order.add(cell + " DESC NULLS LAST"));
    order.add(KIND);
    String tie =
        incoming.failure(
            byKey.key(),
            "different rows have that key, and nothing tells which is the latest. Add the columns that tell them apart to key_fields.");
    return """
        (SELECT * FROM (SELECT *, row_number() OVER w AS place, rank() OVER w AS standing, \
        %1$s IS DISTINCT FROM first_value(%1$s) OVER w AS differs FROM %2$s WINDOW w AS (PARTITION BY %3$s ORDER BY %4$s)) \
        WHERE CASE WHEN place = 1 THEN TRUE WHEN standing = 1 AND %5$s AND differs THEN %6$s ELSE FALSE END)"""
        .formatted(
            content(Columns.names(incoming.columns()), ""),
            staged,
            String.join(", ", incoming.cells(byKey.key())),
            String.join(", ", order),
            Kind.ROW.test(),
            tie);
  }

  private String againstKeys(Matching.ByKey byKey, String rows) {
    List<String> key = incoming.cells(byKey.key());
    List<String> compared =
        Columns.names(incoming.columns()).stream()
            .filter(name -> !byKey.labels().contains(name))
            .toList();
    UnaryOperator<String> either = cell -> "coalesce(s.%1$s, o.%1$s)".formatted(cell);
    String met =
        """
        SELECT %s, arbitrary(s.%s) AS %s, count(o.in_scope) AS held, count_if(o.in_scope) AS held_in_scope, \
        count_if(o.in_scope IS NOT NULL AND %s IS NOT DISTINCT FROM %s) AS equal, count_if(%s) AS newer \
        FROM (%s) o %s JOIN %s s ON %s GROUP BY %s"""
            .formatted(
                Sql.list(
                    incoming.cells(),
                    cell ->
                        (key.contains(cell) ? either.apply(cell) : "arbitrary(s." + cell + ")")
                            + " AS "
                            + cell),
                KIND,
                KIND,
                content(compared, "o."),
                content(compared, "s."),
                newer(byKey),
                old(byKey.keysPerScope()),
                byKey.presence() == Matching.Presence.ASSUMED ? "RIGHT" : "FULL",
                rows,
                sameKey(byKey, name -> "o." + incoming.cell(name)),
                Sql.list(key, either));
    String isRow = Sql.holds(Kind.ROW.test());
    String stays =
        "(%s OR (%s IS NOT NULL AND newer > 0) OR (%s AND held = 1 AND equal = 1))"
            .formatted(Sql.holds(Kind.PRESENT.test()), KIND, isRow);
    return "SELECT %1$s, %2$s AND NOT %3$s AS writes, CASE WHEN %3$s THEN 0 WHEN %2$s THEN held ELSE held_in_scope END AS gone, %2$s AS whole FROM (%4$s)"
        .formatted(cells, isRow, stays, met);
  }

  /** Whether the target's row is a later version, which the window has missed. */
  private String newer(Matching.ByKey byKey) {
    Window window = plan.rows().window();
    if (byKey.keyIsSourceKey()
        || byKey.version().isEmpty()
        || window == null
        || window.isUnbounded()) {
      return "FALSE";
    }
    List<String> sourceKey = byKey.sourceKey();
    String otherRow =
        sourceKey.isEmpty()
            ? "TRUE"
            : content(sourceKey, "s.") + " IS DISTINCT FROM " + content(sourceKey, "o.");
    return ("(s.%1$s IS NULL AND o.%1$s IS NOT NULL AND %2$s)"
            + (window.hasNulls() ? "" : " OR o.%1$s > s.%1$s"))
        .formatted(incoming.cell(byKey.version().get(0)), otherRow);
  }

  private String againstContent(Matching.ByContent append) {
    String compared = String.join(", ", incoming.cells(append.compared()));
    String both =
        "SELECT %1$s, TRUE AS comes FROM %2$s WHERE %3$s UNION ALL SELECT %1$s, FALSE FROM (%4$s)"
            .formatted(cells, staged, Kind.ROW.test(), old(!append.otherWriters().isEmpty()));
    String counted =
        """
        SELECT *, row_number() OVER w AS place, count_if(NOT comes) OVER (PARTITION BY %1$s) AS loaded, \
        count_if(comes) OVER (PARTITION BY %1$s) AS wanted, %2$s IS DISTINCT FROM first_value(%2$s) OVER w AS differs \
        FROM (%3$s) WINDOW w AS (PARTITION BY %1$s ORDER BY comes DESC)"""
            .formatted(compared, content(Columns.names(incoming.columns()), ""), both);
    String alike =
        incoming.failure(
            append.compared(),
            "several rows are like it, and nothing tells which of them are already loaded. Load a source column that tells them apart, and run with --full-refresh.");
    return "SELECT %s, CASE WHEN differs AND loaded > 0 AND wanted > loaded THEN %s ELSE place > loaded END AS writes, 0 AS gone, FALSE AS whole FROM (%s) WHERE comes"
        .formatted(cells, alike, counted);
  }

  /** The target's rows that may match, as cells. */
  private String old(boolean onlyInScope) {
    return "SELECT %s, %s AS in_scope FROM %s WHERE (%s) AND (%s)"
        .formatted(
            Sql.list(
                Columns.names(incoming.columns()),
                name -> Sql.name(name) + " AS " + incoming.cell(name)),
            Sql.holds(incoming.scope()),
            target(plan),
            range,
            onlyInScope ? incoming.scope() : "TRUE");
  }

  /** The target with the columns that it is about to get. */
  static String target(LoadPlan plan) {
    Schema present = requireNonNullElse(plan.target().schema(), new Schema());
    return "(SELECT %s FROM %s)"
        .formatted(
            Sql.list(
                plan.schemaChange().result().columns(),
                column ->
                    Sql.cast(
                            Columns.find(present, column.name()).isPresent()
                                ? Sql.name(column.name())
                                : "NULL",
                            column.type())
                        + " AS "
                        + Sql.name(column.name())),
            Sql.name(plan.target().name()));
  }

  private String allColumns() {
    return Sql.list(
        plan.schemaChange().result().columns(),
        column ->
            Sql.cast(
                    Columns.find(incoming.columns(), column.name()).isPresent()
                        ? incoming.cell(column.name())
                        : "NULL",
                    column.type())
                + " AS "
                + Sql.name(column.name()));
  }

  /** NULL equals NULL, in a form that Trino still joins by hash. */
  private String sameKey(Matching.ByKey byKey, UnaryOperator<String> other) {
    List<String> tests = new ArrayList<>();
    for (String name : byKey.key()) {
      String one = "s." + incoming.cell(name);
      String two = other.apply(name);
      Type type = Columns.find(incoming.columns(), name).orElseThrow().type();
      String standIn = Sql.cast(standIn(name, type), type);
      tests.add(
          Columns.find(plan.columns(), name).orElseThrow().isRequired()
                  && plan.invalidValues() == TaskOptions.InvalidValues.FAIL
              ? one + " = " + two
              : "(%1$s IS NULL) = (%2$s IS NULL) AND coalesce(%1$s, %3$s) = coalesce(%2$s, %3$s)"
                  .formatted(one, two, standIn));
    }
    return Sql.all(tests);
  }

  /** Any one value of a key's type. */
  static String standIn(String column, Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG, DECIMAL, STRING, BINARY -> "'0'";
      case DATE, TIMESTAMP -> "DATE '2000-01-01'";
      case UUID -> Sql.text(new UUID(0, 0).toString());
      default ->
          throw new Problem(
                  "key_fields",
                  column,
                  "is of type "
                      + type
                      + ", which Trino does not compare byte for byte. Choose another key, or use engine_type SPARK.")
              .failure();
    };
  }

  /**
   * A value that is the same for rows that are. To Trino, 0.0 equals -0.0, but not so their texts.
   */
  private String content(List<String> columns, String qualifier) {
    return "ROW(%s)"
        .formatted(
            Sql.list(
                columns,
                name -> {
                  Type.TypeID type =
                      Columns.find(incoming.columns(), name).orElseThrow().type().typeId();
                  String cell = qualifier + incoming.cell(name);
                  return type == Type.TypeID.FLOAT || type == Type.TypeID.DOUBLE
                      ? "CAST(" + cell + " AS varchar)"
                      : cell;
                }));
  }

  private boolean clearsRows() {
    return plan.clears() && plan.target().hasRows();
  }
}
