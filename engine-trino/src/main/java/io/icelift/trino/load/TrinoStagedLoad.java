package io.icelift.trino.load;

import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.Prospect;
import io.icelift.engine.Rows;
import io.icelift.engine.StagedLoad;
import io.icelift.engine.TableShape;
import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.sql.SqlSyntax;
import io.icelift.state.KeptStates;
import io.icelift.state.StateFormat;
import io.icelift.trino.load.Incoming.Kind;
import io.icelift.trino.source.Queries;
import io.icelift.trino.source.TrinoSource;
import io.icelift.trino.sql.QueryFailure;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.table.Aging;
import io.icelift.trino.table.Commits;
import io.icelift.trino.table.TrinoTarget;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stages a plan in a scratch table, and publishes it by one statement. */
public final class TrinoStagedLoad implements StagedLoad {
  private static final Logger LOG = LoggerFactory.getLogger(TrinoStagedLoad.class);
  private static final int MOST_RACES = 3;
  private static final int MOST_RANGES = 3;

  private final Session session;
  private final LoadPlan plan;
  private final Queries queries;
  private final Incoming incoming;
  private final String scratch;
  private final String step;
  private final List<String> notes = new ArrayList<>();
  private final Map<Kind, Long> kinds = new EnumMap<>(Kind.class);
  private TrinoTarget target;
  private String range = "TRUE";
  private long invalid;
  private long written;
  private long deleted;

  private TrinoStagedLoad(Session session, LoadPlan plan, Queries queries, String scratch) {
    this.session = session;
    this.plan = plan;
    this.queries = queries;
    this.incoming = new Incoming(plan, queries, session.server());
    this.scratch = scratch;
    this.step = "load " + plan.target().name();
    this.target = (TrinoTarget) plan.target();
  }

  public static StagedLoad stage(Session session, LoadPlan plan, Queries queries) {
    Scratch place =
        Scratch.of(session.server().settings().scratchSchema(), plan.task(), plan.target().name());
    TrinoStagedLoad load = new TrinoStagedLoad(session, plan, queries, place.newTable());
    // What cannot be rendered is refused before anything is written.
    List<String> readings = load.incoming.readings();
    Previews.requireComparableKey(plan, load.incoming);
    try {
      load.read(place, readings);
      load.match();
      return load;
    } catch (RuntimeException e) {
      load.close();
      throw e;
    }
  }

  @Override
  public Counts counts() {
    boolean flagged = plan.rows() instanceof Rows.Copy;
    boolean deletesAbsent = plan.clears() || plan.syncsDeletes();
    return new Counts(
        rows(Kind.ROW) + rows(Kind.AGED) + (flagged ? rows(Kind.LEFT_OUT) : 0),
        written,
        deleted,
        invalid,
        deletesAbsent ? rows(Kind.ROW) + rows(Kind.PRESENT) : null);
  }

  @Override
  public Prospect prospect() {
    return new TrinoProspect(session, queries, plan, changes().afterwards());
  }

  @Override
  public @Nullable Long publish() {
    String property = KeptStates.propertyOf(plan.task());
    String state = StateFormat.write(plan.state(), UUID.randomUUID().toString(), null);
    boolean creates = target.schema() == null;
    if (creates) {
      session.tidy(
          step,
          "CREATE SCHEMA IF NOT EXISTS "
              + SqlSyntax.TRINO.quoteName(target.name().parts().subList(0, 2)));
    } else {
      target
          .alterations(plan.schemaChange())
          .forEach(sql -> session.execute("change " + target.name(), sql));
    }
    for (int race = 1; ; race++) {
      if (!creates && written == 0 && deleted == 0) {
        target.keep(property, state);
        return null;
      }
      // The rows that other sub-tasks' watermarks stood for are gone.
      boolean clears =
          !target.hasRows()
              || (plan.scope() == null && (plan.clears() || (plan.syncsDeletes() && deleted > 0)));
      Commits.Outcome outcome =
          Commits.run(
              session,
              target,
              creates ? creation() : changes().merge(Commits.unmoved(target)),
              new Commits.Intent(property, state, clears));
      TrinoTarget before = target;
      target = outcome.table();
      if (outcome.snapshotId() != null) {
        if (creates) {
          describeColumns();
        }
        return outcome.snapshotId();
      }
      session.cancellation().check();
      requireOnlyHarmlessCommits(before, outcome.failure(), race);
      match();
    }
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public void keepUp(WritePermit permit, Consumer<MaintenanceResult> results) {
    new Aging(session, target, permit)
        .afterLoad()
        .filter(MaintenanceResult::foundWork)
        .ifPresent(results);
  }

  @Override
  public void close() {
    try (Session uncancelled = session.server().session()) {
      Scratch.drop(uncancelled, scratch);
    } catch (IceliftException e) {
      LOG.warn(
          "The next load of {} is left to drop its scratch table. {}",
          target.name(),
          e.getMessage());
    }
  }

  private void read(Scratch place, List<String> readings) {
    String create = "CREATE TABLE " + scratch + " AS " + readings.get(0);
    try {
      session.execute(step, create);
    } catch (QueryFailure e) {
      if (!e.isMissingTable()) {
        throw e;
      }
      session.tidy(
          "create the scratch schema",
          "CREATE SCHEMA IF NOT EXISTS "
              + SqlSyntax.TRINO.quoteName(List.of(place.catalog(), place.schema())));
      session.execute(step, create);
    }
    readings.stream()
        .skip(1)
        .forEach(query -> session.execute(step, "INSERT INTO " + scratch + " " + query));
    takeCensus();
    incoming
        .cutoff()
        .filter(cutoff -> rows(Kind.AGED) > 0)
        .ifPresent(
            cutoff ->
                notes.add("Rows left out as aged (" + cutoff + "): " + rows(Kind.AGED) + "."));
  }

  /** Counts the staged rows, and finds their bounds, by which Trino skips the target's files. */
  private void takeCensus() {
    Window window = plan.rows().window();
    List<NestedField> bounded =
        Changes.matchedColumns(plan.matching()).stream()
            .sorted(Comparator.comparing(name -> window == null || !name.equals(window.column())))
            .map(name -> Columns.find(incoming.columns(), name).orElseThrow())
            .filter(
                column ->
                    Mark.Kind.of(column.type()).isPresent()
                        || column.type().typeId() == Type.TypeID.STRING)
            .filter(
                column ->
                    plan.meetsTarget()
                        && (column.type().typeId() != Type.TypeID.STRING
                            || plan.matching() instanceof Matching.ByKey))
            .limit(MOST_RANGES)
            .toList();
    List<String> figures = new ArrayList<>(List.of("sum(" + TrinoSource.INVALID + ")"));
    Stream.of(Kind.values()).forEach(kind -> figures.add("count_if(" + kind.test() + ")"));
    bounded.forEach(
        column ->
            figures.add(
                "CAST(min(%1$s) AS varchar), CAST(max(%1$s) AS varchar), count_if(%1$s IS NULL)"
                    .formatted(incoming.cell(column.name()))));
    range =
        session.one(
            step,
            "SELECT " + String.join(", ", figures) + " FROM " + scratch,
            row -> {
              int next = 1;
              invalid = row.getLong(next++);
              for (Kind kind : Kind.values()) {
                kinds.put(kind, row.getLong(next++));
              }
              List<String> tests = new ArrayList<>();
              for (NestedField column : bounded) {
                String name = Sql.name(column.name());
                UnaryOperator<String> bound = text -> Sql.cast(Sql.text(text), column.type());
                String least = row.getString(next++);
                String most = row.getString(next++);
                tests.add(
                    (least == null
                            ? "FALSE"
                            : name + " BETWEEN " + bound.apply(least) + " AND " + bound.apply(most))
                        + (row.getLong(next++) > 0 ? " OR " + name + " IS NULL" : ""));
              }
              return Sql.all(tests);
            });
  }

  private void match() {
    boolean allAreWritten =
        !(plan.matching() instanceof Matching.ByKey) || incoming.hasUniqueKeys();
    if (allAreWritten && !plan.target().hasRows()) {
      written = rows(Kind.ROW);
      return;
    }
    long[] counts =
        session.one(step, changes().counts(), row -> new long[] {row.getLong(1), row.getLong(2)});
    written = counts[0];
    deleted = counts[1];
  }

  /** After a statement that did not commit: throws unless matching again is all that it takes. */
  private void requireOnlyHarmlessCommits(
      TrinoTarget before, @Nullable IceliftException failure, int race) {
    Long planned = before.snapshotId();
    if (failure instanceof QueryFailure refused && refused.isMissingTable()) {
      throw moved("was dropped, or taken over by another run of this sub-task,");
    }
    if (failure != null && Objects.equals(planned, target.snapshotId())) {
      throw failure;
    }
    boolean harmless =
        planned != null
            && before.hasRows()
            && target.kept().history().leadsThrough(planned)
            && Objects.equals(before.state(plan.task()), target.state(plan.task()))
            && before.kept().cutoff().equals(target.kept().cutoff())
            && (plan.matching() instanceof Matching.ByContent
                || target.view().orElseThrow().onlyCompactedSince(planned));
    if (!harmless || race == MOST_RACES) {
      throw moved("took another commit");
    }
  }

  private IceliftException moved(String how) {
    return new IceliftException(
        Fault.PASSING,
        target.name() + " " + how + " during this load, so nothing was published. Run it again.");
  }

  /** Fails if the table has come to exist. */
  private String creation() {
    TableShape shape = plan.schemaChange().shape();
    return "CREATE TABLE %s%s WITH (format_version = 2%s) AS %s"
        .formatted(
            Sql.name(target.name()),
            shape.comment() == null ? "" : " COMMENT " + Sql.text(shape.comment()),
            shape.partitionBy().isEmpty() ? "" : ", " + TrinoTarget.partitioningProperty(shape),
            changes().written());
  }

  /** The load stands, whatever becomes of this. */
  private void describeColumns() {
    try {
      for (NestedField column : plan.schemaChange().result().columns()) {
        if (column.doc() != null) {
          session.tidy(
              "comment on " + column.name(),
              "COMMENT ON COLUMN %s.%s IS %s"
                  .formatted(
                      Sql.name(target.name()), Sql.name(column.name()), Sql.text(column.doc())));
        }
      }
    } catch (IceliftException e) {
      notes.add("Some columns are without their comments. " + e.getMessage());
    }
  }

  private Changes changes() {
    return new Changes(plan, incoming, scratch, range);
  }

  private long rows(Kind kind) {
    return kinds.getOrDefault(kind, 0L);
  }
}
