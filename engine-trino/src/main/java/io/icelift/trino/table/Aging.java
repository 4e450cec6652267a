package io.icelift.trino.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.config.TaskKey;
import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.maintain.MaintenanceResult.Action;
import io.icelift.maintain.TimeBound;
import io.icelift.maintain.TimeFormat;
import io.icelift.state.CutoffFormat;
import io.icelift.state.TableHistory;
import io.icelift.trino.sql.QueryFailure;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.Words;
import io.icelift.watermark.Mark;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Maintenance of one table, by Trino's own statements. */
public final class Aging {
  public static final String NO_RETAIN_LAST =
      "Trino expires snapshots by age alone. Remove retain_last, or use engine_type SPARK.";

  private static final int SMALL_FILES = 5;
  private static final long SMALL_BYTES = 32 << 20;

  /** Compaction pays once one row in this many is deleted. */
  private static final int ROWS_PER_DELETED = 5;

  /** Trino ends each new table's location with an id, which no other table can come to share. */
  private static final Pattern OWN_LOCATION =
      Pattern.compile("(?m)^ +location = '.*-\\p{XDigit}{32}',?$");

  private final Session session;
  private final TrinoTarget target;
  private final TableView table;
  private final WritePermit permit;
  private final String name;
  private final String step;

  /** What a deletion would meet: the rows that go, and those that show the table to be in use. */
  private record Census(long going, long current) {}

  public Aging(Session session, TrinoTarget target, WritePermit permit) {
    this.session = session;
    this.target = target;
    this.table =
        target
            .view()
            .orElseThrow(
                () ->
                    new Problem(
                            "target_table",
                            target.name().toString(),
                            "there is no such table. Check its name.")
                        .failure());
    this.permit = permit;
    this.name = Sql.name(target.name());
    this.step = "maintain " + target.name();
  }

  public MaintenanceResult run(Maintenance operation, TaskKey task) {
    if (operation instanceof Maintenance.DeleteOlder rule) {
      TimeBound cutoff =
          TimeBound.of(
                  table.schema(), table.name().toString(), rule, ZonedDateTime.now(session.zone()))
              .by(task.toString());
      return delete(older(cutoff), table.name().table(), cutoff, rule.allowEmpty());
    }
    if (operation instanceof Maintenance.DeleteWhere rule) {
      TimeBound cutoff = cutoffIn(rule, task);
      MaintenanceResult result =
          delete(
              Words.zoned(rule.condition(), table.schema(), session.zone()),
              rule.alias(),
              cutoff,
              rule.allowEmpty());
      return cutoff == null && result.rows() > 0
          ? result.withNote(
              "The DELETE's condition is no plain bound on a past date or timestamp, like created_at < TIME, so a load that reads those rows again brings them back.")
          : result;
    }
    if (operation instanceof Maintenance.ExpireSnapshots rule) {
      return expire(rule);
    }
    if (operation instanceof Maintenance.RemoveOrphanFiles rule) {
      return removeOrphans(rule);
    }
    String crowded =
        "SELECT count(*) FROM %s WHERE file_count >= %d AND total_size / file_count < %d"
            .formatted(Sql.metadata(table.name(), "partitions"), SMALL_FILES, SMALL_BYTES);
    return hasManyDeletes() || session.count(step, crowded) > 0
        ? compact()
        : nothing(Action.COMPACT);
  }

  /** Trino's MERGE marks every old row as deleted, and leaves it in its file. */
  public Optional<MaintenanceResult> afterLoad() {
    return hasManyDeletes() ? Optional.of(compact()) : Optional.empty();
  }

  /** Whether a row lies before the cutoff. NULL for a row without a readable time. */
  public static String older(TimeBound cutoff) {
    String column = Sql.name(cutoff.column().name());
    String operator = cutoff.inclusive() ? " <= " : " < ";
    String format = cutoff.format();
    if (format == null) {
      return column
          + operator
          + Sql.literal(
              Mark.parse(
                  Mark.Kind.of(cutoff.column().type()).orElseThrow(),
                  cutoff.value(),
                  ZoneOffset.UTC));
    }
    if (TimeFormat.parse(format).isEpoch()) {
      return "TRY_CAST(" + column + " AS bigint)" + operator + Long.parseLong(cutoff.value());
    }
    // Trino's parser takes fewer digits than the format has, so the time must print as it was read.
    UnaryOperator<String> time =
        text -> "TRY(parse_datetime(%s || ' +0000', %s))".formatted(text, Sql.text(format + " Z"));
    String text = "CAST(" + column + " AS varchar)";
    return "IF(format_datetime(%1$s, %2$s) = %3$s, %1$s%4$s%5$s)"
        .formatted(
            time.apply(text),
            Sql.text(format),
            text,
            operator,
            time.apply(Sql.text(cutoff.value())));
  }

  private MaintenanceResult delete(
      String condition, String alias, @Nullable TimeBound cutoff, boolean allowEmpty) {
    String staying =
        cutoff == null
            ? "NOT " + Sql.holds(condition)
            : "NOT (%s) AND %s".formatted(condition, older(cutoff.placeholders()));
    Census census =
        session.one(
            step,
            "SELECT count_if(%s), count_if(%s) FROM %s AS %s"
                .formatted(condition, staying, name, Sql.name(alias)),
            row -> new Census(row.getLong(1), row.getLong(2)));
    if (census.going() > 0 && census.current() == 0 && !allowEmpty) {
      throw new IceliftException(
          Fault.DATA,
          "Aging would delete all %d current rows of %s. Check that the table is still being loaded; if it is meant, set the option allow_empty: true."
              .formatted(census.going(), table.name()));
    }
    if (!permit.dryRun()) {
      permit.check().run();
      String sql = "DELETE FROM %s WHERE %s".formatted(name, unqualified(condition, alias));
      if (cutoff == null || target.kept().cutoff().filter(cutoff::yieldsTo).isPresent()) {
        if (census.going() > 0) {
          session.execute(step, sql);
        }
      } else if (census.going() == 0) {
        target.keep(CutoffFormat.PROPERTY, CutoffFormat.write(cutoff, null));
      } else {
        IceliftException failure =
            Commits.run(
                    session,
                    target,
                    sql,
                    new Commits.Intent(
                        CutoffFormat.PROPERTY, CutoffFormat.write(cutoff, null), false))
                .failure();
        if (failure != null) {
          throw failure;
        }
      }
    }
    return result(Action.DELETE_ROWS, census.going(), 0, null);
  }

  /** Trino's DELETE takes no alias, and knows the table by its own name. */
  private String unqualified(String condition, String alias) {
    Words words = Words.of(condition);
    return words.with(
        IntStream.range(0, words.size())
            .filter(
                i ->
                    words.isName(i)
                        && words.name(i).equals(Columns.fold(alias))
                        && words.is(i + 1, ".")
                        && !words.is(i - 1, "."))
            .mapToObj(i -> new Words.Edit(i, i, Sql.name(table.name().table())))
            .toList());
  }

  /** Null unless the condition is just an upper bound, in the past, on a date or timestamp. */
  private @Nullable TimeBound cutoffIn(Maintenance.DeleteWhere rule, TaskKey task) {
    Words words = Words.of(rule.condition());
    int at = words.is(1, ".") ? 2 : 0;
    boolean inclusive = words.is(at + 2, "=");
    int first = at + (inclusive ? 3 : 2);
    NestedField column = Columns.find(table.schema(), words.name(at)).orElse(null);
    Mark.Kind kind = column == null ? null : Mark.Kind.of(column.type()).orElse(null);
    if (column == null
        || kind == null
        || kind == Mark.Kind.INTEGER
        || !words.is(at + 1, "<")
        || words.is(first, ">")
        || first >= words.size()) {
      return null;
    }
    String bound = "(" + words.text(first, words.size() - 1) + ")";
    String typed = Sql.cast(bound, column.type());
    List<Mark> marks;
    try {
      marks =
          session.list(
              step,
              "SELECT %s WHERE %s = %s AND %s < current_timestamp"
                  .formatted(Sql.markText(typed, kind), typed, bound, typed),
              row -> requireNonNull(Sql.mark(row.getString(1), kind)));
    } catch (QueryFailure notOneTime) {
      return null;
    }
    return marks.stream()
        .map(mark -> TimeBound.at(column, null, mark.toLocalDateTime().atZone(ZoneOffset.UTC)))
        .map(time -> new TimeBound(column, time.value(), null, inclusive, null).by(task.toString()))
        .findFirst()
        .orElse(null);
  }

  private boolean hasManyDeletes() {
    long deleted = table.figure(SnapshotSummary.TOTAL_POS_DELETES_PROP);
    return deleted > 0
        && deleted * ROWS_PER_DELETED >= table.figure(SnapshotSummary.TOTAL_RECORDS_PROP);
  }

  private MaintenanceResult compact() {
    if (permit.dryRun()) {
      return result(
          Action.COMPACT,
          0,
          0,
          "Trino would compact it, and does not tell beforehand which files.");
    }
    permit.check().run();
    AtomicReference<String> queryId = new AtomicReference<>("");
    session.execute(step, "ALTER TABLE " + name + " EXECUTE optimize", queryId::set);
    Map<String, String> summary =
        target
            .reloaded(session)
            .kept()
            .history()
            .madeBy(requireNonNull(queryId.get()))
            .map(TableHistory.Commit::summary)
            .orElse(Map.of());
    ToLongFunction<String> figure = key -> Long.parseLong(summary.getOrDefault(key, "0"));
    return new MaintenanceResult(
        table.name().toString(),
        Action.COMPACT,
        false,
        figure.applyAsLong(SnapshotSummary.ADDED_RECORDS_PROP),
        0,
        figure.applyAsLong(SnapshotSummary.DELETED_FILES_PROP),
        figure.applyAsLong(SnapshotSummary.REMOVED_FILE_SIZE_PROP),
        figure.applyAsLong(SnapshotSummary.ADDED_FILES_PROP),
        figure.applyAsLong(SnapshotSummary.ADDED_FILE_SIZE_PROP),
        List.of(),
        null);
  }

  private MaintenanceResult expire(Maintenance.ExpireSnapshots rule) {
    if (rule.retainLast() != null && rule.retainLast() > 1) {
      throw new IceliftException(Fault.CONFIG, NO_RETAIN_LAST);
    }
    if (!mayDeleteFiles()) {
      return result(Action.EXPIRE_SNAPSHOTS, 0, 0, "Its snapshots stay, as gc.enabled is false.");
    }
    Duration own =
        Duration.ofMillis(
            PropertyUtil.propertyAsLong(
                table.history().properties(),
                TableProperties.MAX_SNAPSHOT_AGE_MS,
                Maintenance.ExpireSnapshots.DEFAULT_AGE.toMillis()));
    Duration age =
        rule.olderThan() != null
            ? Duration.between(rule.olderThan(), Instant.now())
            : requireNonNullElse(rule.age(), own);
    long seconds = Math.max(0, age.toSeconds());
    long old =
        session.count(
            step,
            "SELECT count(*) FROM %s WHERE committed_at < date_add('second', -%d, current_timestamp) AND snapshot_id NOT IN (SELECT snapshot_id FROM %s)"
                .formatted(
                    Sql.metadata(table.name(), "snapshots"),
                    seconds,
                    Sql.metadata(table.name(), "refs")));
    if (old == 0 || permit.dryRun()) {
      return result(Action.EXPIRE_SNAPSHOTS, 0, old, null);
    }
    call("expire_snapshots", seconds);
    Set<Long> left = target.reloaded(session).kept().history().retained();
    return result(
        Action.EXPIRE_SNAPSHOTS,
        0,
        table.history().retained().stream().filter(id -> !left.contains(id)).count(),
        null);
  }

  private MaintenanceResult removeOrphans(Maintenance.RemoveOrphanFiles rule) {
    if (rule.folder() != null) {
      throw new IceliftException(
          Fault.CONFIG,
          "Trino looks for orphan files in a table's whole location. Remove the argument location, or use engine_type SPARK.");
    }
    String note = null;
    if (!mayDeleteFiles()) {
      note = "Its orphan files stay, as gc.enabled is false.";
    } else if (!OWN_LOCATION.matcher(target.definition()).find()) {
      note =
          "Its orphan files stay: Trino cannot tell that no other table shares its location. Age it on Spark to remove them.";
    } else if (permit.dryRun()) {
      note = "Trino cannot list orphan files without removing them.";
    } else {
      call("remove_orphan_files", rule.age().toSeconds());
    }
    return result(Action.REMOVE_ORPHAN_FILES, 0, 0, note);
  }

  /** Trino refuses an age under seven days unless the session lowers that limit. */
  private void call(String procedure, long seconds) {
    permit.check().run();
    session.setProperty(table.name().catalog() + "." + procedure + "_min_retention", seconds + "s");
    session.execute(
        step,
        "ALTER TABLE %s EXECUTE %s(retention_threshold => '%ds')"
            .formatted(name, procedure, seconds));
  }

  private boolean mayDeleteFiles() {
    return PropertyUtil.propertyAsBoolean(
        table.history().properties(), TableProperties.GC_ENABLED, true);
  }

  private MaintenanceResult nothing(Action action) {
    return MaintenanceResult.nothing(table.name(), action, permit.dryRun());
  }

  private MaintenanceResult result(
      Action action, long rows, long snapshots, @Nullable String note) {
    return new MaintenanceResult(
        table.name().toString(),
        action,
        permit.dryRun(),
        rows,
        snapshots,
        0,
        0,
        0,
        0,
        List.of(),
        note);
  }
}
