package io.icelift.trino.load;

import io.icelift.engine.LoadPlan;
import io.icelift.engine.Prospect;
import io.icelift.engine.Sample;
import io.icelift.load.Columns;
import io.icelift.trino.source.Queries;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TableMention;
import io.icelift.trino.sql.TrinoTypes;
import io.icelift.trino.sql.Words;
import io.icelift.watermark.Mark;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Answers about the rows of a query, each by a query over it. */
final class TrinoProspect implements Prospect {
  private static final String STEP = "run the check";

  private final Session session;
  private final Queries queries;
  private final LoadPlan plan;
  private final String before;
  private final String after;
  private final String with;

  /** Takes a query of rows, with all of the target's columns. */
  TrinoProspect(Session session, Queries queries, LoadPlan plan, String rows) {
    this(session, queries, plan, Changes.target(plan), rows);
  }

  private TrinoProspect(
      Session session, Queries queries, LoadPlan plan, String before, String after) {
    this.before = before;
    this.after = after;
    this.session = session;
    this.queries = queries;
    this.plan = plan;
    String columns =
        Sql.list(
            plan.schemaChange().result().columns(),
            column ->
                (TrinoTypes.isInstant(column.type())
                        ? Sql.inZone(Sql.name(column.name()), session.zone()) + " AS "
                        : "")
                    + Sql.name(column.name()));
    this.with = "WITH %s AS (SELECT %s FROM (%s)) ".formatted(VIEW, columns, after);
  }

  /** The rows of a query, for people to read. */
  static Sample sample(Session session, String doing, String query) {
    List<String> names = new ArrayList<>();
    List<List<@Nullable Object>> rows =
        session.list(
            doing,
            query,
            row -> {
              List<@Nullable Object> cells = new ArrayList<>();
              names.clear();
              for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                names.add(row.getMetaData().getColumnLabel(i));
                cells.add(cell(row, i));
              }
              return cells;
            });
    return new Sample(names, rows);
  }

  @Override
  public Prospect within(String scope) {
    String test = Words.zoned(scope, plan.schemaChange().result(), session.zone());
    String only = "(SELECT * FROM (%s) WHERE (%s))";
    return new TrinoProspect(
        session, queries, plan, only.formatted(before, test), only.formatted(after, test));
  }

  @Override
  public long rowsBefore() {
    return plan.target().hasRows() ? session.count(STEP, "SELECT count(*) FROM " + before) : 0;
  }

  @Override
  public long rows() {
    return session.count(STEP, with + "SELECT count(*) FROM " + VIEW);
  }

  @Override
  public Finding nulls(String column, List<String> shown) {
    return where(Sql.name(column) + " IS NULL", shown);
  }

  @Override
  public Finding others(String column, List<String> values, List<String> shown) {
    Type type = Columns.find(plan.schemaChange().result(), column).orElseThrow().type();
    return where(
        Sql.name(column)
            + " NOT IN ("
            + Sql.list(values, value -> Sql.cast(Sql.text(value), type))
            + ")",
        shown);
  }

  @Override
  public Finding repeats(List<String> columns) {
    return find(
        "SELECT %1$s, count(*) AS \"rows\" FROM %2$s WHERE %3$s GROUP BY %1$s HAVING count(*) > 1"
            .formatted(
                Sql.list(columns, Sql::name),
                VIEW,
                Sql.all(columns.stream().map(name -> Sql.name(name) + " IS NOT NULL").toList())));
  }

  @Override
  public @Nullable Mark largest(String column, Mark atMost) {
    String name = Sql.name(column);
    return session
        .one(
            STEP,
            with
                + "SELECT %s FROM %s WHERE %s <= %s"
                    .formatted(
                        Sql.markText("max(" + name + ")", atMost.kind()),
                        VIEW,
                        name,
                        Sql.literal(atMost)),
            row -> Optional.ofNullable(Sql.mark(row.getString(1), atMost.kind())))
        .orElse(null);
  }

  @Override
  public Finding query(String sql) {
    return find(queries.resolve(sql));
  }

  @Override
  public boolean readsOtherTables(String sql) {
    var unused = session.columns(STEP, with + "SELECT * FROM (" + queries.resolve(sql) + ")");
    // A name of one part is this view, or one of the query's own.
    return TableMention.in(Words.of(sql)).stream().anyMatch(table -> table.name().size() > 1);
  }

  private Finding where(String condition, List<String> shown) {
    return find(
        "SELECT %s FROM %s WHERE %s".formatted(Sql.list(shown, Sql::name), VIEW, condition));
  }

  private Finding find(String query) {
    long count = session.count(STEP, with + "SELECT count(*) FROM (" + query + ")");
    return count == 0
        ? Finding.NOTHING
        : new Finding(
            count,
            sample(session, STEP, with + "SELECT * FROM (" + query + ") LIMIT " + ROWS_SHOWN));
  }

  /** Dates and times stay Trino's text, which no calendar of the driver's has touched. */
  private static @Nullable Object cell(ResultSet row, int column) throws SQLException {
    return switch (JDBCType.valueOf(row.getMetaData().getColumnType(column))) {
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DECIMAL ->
          row.getObject(column);
      default -> row.getString(column);
    };
  }
}
