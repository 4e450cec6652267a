package io.icelift.cli.doctor;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.Datasources;
import io.icelift.config.MainTask;
import io.icelift.config.SourceRef;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.engine.MissingTableException;
import io.icelift.engine.ShardedSource;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.jdbc.JdbcTable;
import io.icelift.jdbc.SourceAccess;
import io.icelift.load.SourceSelection;
import io.icelift.sql.SqlSyntax;
import io.icelift.store.TaskRows;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Checks that the enabled sub-tasks of one main task parse, and may read their source tables. */
public final class TaskCheck {
  private final TaskRows rows;
  private final Engine engine;
  private final ZoneId zone;
  private final Datasources datasources;
  private final SubTaskParser parser;

  /**
   * Takes the task's engine, and does not start it.
   *
   * @throws IceliftException if the main row is bad
   */
  public TaskCheck(TaskRows rows, Engine engine, ZoneId zone) {
    this.rows = rows;
    this.engine = engine;
    this.zone = zone;
    this.datasources = engine.datasources(rows.datasources());
    this.parser =
        new SubTaskParser(
            MainTask.parse(rows.main().switchedOn()).orElseThrow(), datasources, engine.catalogs());
  }

  public static String subject(TaskRows rows) {
    return "task " + rows.main().mainCode().strip();
  }

  public static List<SubRow> enabled(TaskRows rows) {
    return rows.subs().stream().filter(row -> !SubTaskParser.isSwitchedOff(row)).toList();
  }

  /**
   * A finding for each sub-task that is not well, and one for all that are.
   *
   * @param down the datasources that have failed already
   */
  public List<Finding> findings(Set<String> down, Duration patience) {
    Predicate<SubRow> blocked =
        down.stream().map(rows::usersOf).reduce(row -> false, Predicate::or);
    List<SubRow> enabled = enabled(rows);
    List<SubRow> reachable = enabled.stream().filter(blocked.negate()).toList();
    List<Finding> findings = new ArrayList<>();
    int sound = 0;
    for (SubRow row : reachable) {
      String subject = subject(rows) + "/" + row.subCode();
      List<Finding> own =
          new Probe(subject, patience, stop -> check(subject, parser.parse(row), stop)).findings();
      findings.addAll(own);
      sound += own.stream().anyMatch(Finding::isFailure) ? 0 : 1;
    }
    if (sound > 0 || enabled.isEmpty()) {
      findings.add(
          0,
          Finding.ok(
              subject(rows),
              "Sub-tasks whose rows parse and whose source tables can be read: %d of %d."
                  .formatted(sound, enabled.size())));
    }
    if (reachable.size() < enabled.size()) {
      findings.add(
          Finding.skipped(
              subject(rows),
              "Sub-tasks whose datasource failed: %d of %d."
                  .formatted(enabled.size() - reachable.size(), enabled.size())));
    }
    return findings;
  }

  private List<Finding> check(String subject, SubTaskParser.Parsed row, Cancellation stop) {
    if (!row.problems().isEmpty()) {
      throw Problem.failure(row.problems());
    }
    EtlSubTaskConfig config = row.config();
    SourceRef source = config.source();
    // An earlier sub-task may be what creates a lake table.
    if (source == null || source instanceof SourceRef.Lake) {
      return List.of();
    }
    try (EngineTask task = engine.open(config.key(), datasources, stop)) {
      SourceSelection selection = SourceSelection.of(task, source, config);
      List<Finding> findings = new ArrayList<>();
      for (ShardedSource.Shard table : selection.tables()) {
        if (table.table() instanceof JdbcTable jdbc) {
          findings.addAll(read(subject, table.ref(), jdbc, selection.columns(), stop));
        }
      }
      if (findings.isEmpty() && config.options().columns().isEmpty()) {
        findings.addAll(hiddenColumns(subject, selection.tables().get(0).ref(), stop));
      }
      return findings;
    } catch (IceliftException e) {
      if (source instanceof SourceRef.Database table) {
        return List.of(refusal(subject, table, e, stop));
      }
      throw e;
    }
  }

  private List<Finding> read(
      String subject,
      SourceRef.Database ref,
      JdbcTable table,
      List<String> columns,
      Cancellation stop) {
    try {
      SourceAccess.tryReading(table, columns);
      return List.of();
    } catch (IceliftException e) {
      return List.of(refusal(subject, ref, e, stop));
    }
  }

  /** MySQL does not list a column that the user may not read, so a load would never miss it. */
  private List<Finding> hiddenColumns(String subject, SourceRef.Database table, Cancellation stop) {
    List<String> grants = table.syntax() == SqlSyntax.MYSQL ? grants(table, stop) : List.of();
    return grants.isEmpty()
        ? List.of()
        : List.of(
            Finding.warning(
                    subject,
                    "The user may read only some columns of %s, and loads leave the others out. If that is meant, list them in the option columns. If not, run:"
                        .formatted(table))
                .mendedBy(grants));
  }

  private Finding refusal(
      String subject, SourceRef.Database table, IceliftException failure, Cancellation stop) {
    boolean missing = failure instanceof MissingTableException;
    List<String> grants =
        missing || failure.fault() == Fault.EXTERNAL ? grants(table, stop) : List.of();
    if (grants.isEmpty()) {
      return Finding.failed(subject, failure.getMessage());
    }
    String cause =
        missing
            ? failure.getMessage() + " If it exists, the user may not see it."
            : "The user may not read " + table + ".";
    return Finding.failed(subject, cause + " As an administrator, run:").mendedBy(grants);
  }

  private List<String> grants(SourceRef.Database table, Cancellation stop) {
    if (engine.type() == MainTask.EngineType.TRINO) {
      // Trino reads as a user of its own.
      return List.of();
    }
    try (SourceAccess access = new SourceAccess(table.datasource(), zone, stop)) {
      return access.grantsToRead(table.name());
    }
  }
}
