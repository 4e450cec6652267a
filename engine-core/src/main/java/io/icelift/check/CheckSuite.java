package io.icelift.check;

import static java.util.stream.Collectors.joining;

import io.icelift.check.CheckResult.Verdict;
import io.icelift.config.Check;
import io.icelift.config.TableName;
import io.icelift.config.TaskOptions;
import io.icelift.config.WriteMode;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.Prospect;
import io.icelift.engine.Sample;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Value;
import io.icelift.sql.Variables;
import io.icelift.watermark.Mark;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** A load's checks: puts their questions to a {@link Prospect}, and gives the verdicts. */
public final class CheckSuite {
  private static final int COLUMNS_SHOWN_WITHOUT_KEY = 5;
  // A column may keep another zone's time. What lies further ahead is a placeholder.
  private static final Duration FURTHEST_AHEAD = Duration.ofDays(1);

  private static final String WITHHELD = ", not shown because it reads tables without the masks.";
  private static final String OLDER =
      " Not shown, as rows outside replace_where may lack the masks.";

  private final TableName table;
  private final Schema columns;
  private final List<String> naming;
  private final List<Check> checks;
  private final boolean masks;
  private final ZoneId zone;
  private final @Nullable String scope;
  private final boolean snapshot;
  private final boolean hadRows;
  private final Supplier<Stream<String>> snapshots;

  /**
   * Fits the checks to what the plan makes of its target.
   *
   * @param syntax the engine's
   * @param snapshots asked only of a snapshot: its scope and those of earlier days, latest first
   * @throws IceliftException of {@link Fault#CONFIG} if one of them does not fit
   */
  public CheckSuite(
      LoadPlan plan,
      TaskOptions options,
      Variables variables,
      SqlSyntax syntax,
      ZoneId zone,
      Supplier<Stream<String>> snapshots) {
    this.table = plan.target().name();
    this.columns = plan.schemaChange().result();
    this.masks = plan.rules().hidesValues();
    this.zone = zone;
    this.scope = plan.scope();
    this.snapshot = plan.mode() == WriteMode.SNAPSHOT;
    this.hadRows = plan.target().hasRows();
    this.snapshots = snapshots;
    List<String> key =
        plan.matching() instanceof Matching.ByKey upsert
            ? upsert.key()
            : plan.schemaChange().shape().key();
    this.naming =
        key.isEmpty()
            ? Columns.names(columns).stream().limit(COLUMNS_SHOWN_WITHOUT_KEY).toList()
            : key.stream()
                .flatMap(name -> Columns.find(columns, name).stream())
                .map(column -> column.name())
                .toList();
    CheckBinder binder =
        new CheckBinder(
            table,
            columns,
            sql -> variables.with(Check.TARGET, new Value.Name(Prospect.VIEW)).fill(sql, syntax));
    this.checks = options.checks().stream().map(binder::bind).toList();
    if (masks) {
      MaskedSource source = MaskedSource.of(plan, syntax);
      checks.forEach(source::refuseReadingBy);
    }
  }

  /** With the table's spelling of columns, and variables filled in. */
  public List<Check> checks() {
    return checks;
  }

  /**
   * Judges every check, so that one run shows all that is wrong.
   *
   * @return a note on the outcome
   * @throws IceliftException of {@link Fault#DATA} if one fails
   */
  public String enforce(Prospect prospect, Consumer<String> warnings) {
    List<CheckResult> results = checks.stream().map(check -> judge(check, prospect)).toList();
    List<CheckResult> failed = having(Verdict.FAILED, results);
    List<CheckResult> warned = having(Verdict.WARNED, results);
    warned.forEach(result -> warnings.accept(result.toString()));
    if (!failed.isEmpty()) {
      throw new IceliftException(
          Fault.DATA,
          "%s would fail %d of %s, so nothing was published. Correct the source or the sub-task, or give the check severity: warn.%s"
              .formatted(
                  table,
                  failed.size(),
                  Words.count(checks.size(), "check"),
                  failed.stream().map(result -> "\n" + result).collect(joining())));
    }
    return "Checks passed: " + (checks.size() - warned.size()) + " of " + checks.size() + ".";
  }

  /** Takes one of {@link #checks}. Each day of a snapshot is a whole copy, and is judged alone. */
  public CheckResult judge(Check check, Prospect whole) {
    Prospect prospect = snapshot ? inScope(whole) : whole;
    Check.Rule rule = check.rule();
    if (rule instanceof Check.NotNull notNull) {
      String column = notNull.column();
      return found(
          check,
          prospect.nulls(column, shownWith(column)),
          count -> "NULL in " + Words.rows(count) + ".");
    }
    if (rule instanceof Check.AcceptedValues accepted) {
      String column = accepted.column();
      return found(
          check,
          prospect.others(column, accepted.values(), shownWith(column)),
          count -> "another value in " + Words.rows(count) + ".");
    }
    if (rule instanceof Check.Unique unique) {
      return found(
          check,
          prospect.repeats(unique.columns()),
          count -> Words.count(count, "value") + " in more than one row.");
    }
    if (rule instanceof Check.RowCount limits) {
      return rowCount(check, limits, prospect.rows(), whole);
    }
    if (rule instanceof Check.Freshness freshness) {
      return freshness(check, freshness, prospect);
    }
    return query(check, ((Check.Sql) rule).query(), prospect);
  }

  /** Whether the query is valid, whatever the rows. It is not run. */
  public boolean canRun(Check.Sql check, Prospect prospect) {
    try {
      var unused = prospect.readsOtherTables(check.query());
      return true;
    } catch (IceliftException e) {
      if (e.fault() != Fault.CONFIG) {
        throw e;
      }
      return false;
    }
  }

  private Prospect inScope(Prospect whole) {
    return scope == null ? whole : whole.within(scope);
  }

  /** A new day replaces nothing, so it is held against the last day that has rows. */
  private long lastSnapshotRows(Prospect whole) {
    return hadRows
        ? snapshots
            .get()
            .mapToLong(day -> whole.within(day).rowsBefore())
            .filter(rows -> rows > 0)
            .findFirst()
            .orElse(0)
        : 0;
  }

  private CheckResult rowCount(Check check, Check.RowCount limits, long rows, Prospect whole) {
    List<String> breaches = new ArrayList<>();
    if (limits.min() != null && rows < limits.min()) {
      breaches.add("below the min of " + Words.number(limits.min()));
    }
    if (limits.max() != null && rows > limits.max()) {
      breaches.add("above the max of " + Words.number(limits.max()));
    }
    BigDecimal maxDrop = limits.maxDrop();
    if (maxDrop != null) {
      // Among all the rows that a load cannot touch, its own losses would not show.
      boolean narrower = scope != null && !snapshot;
      long before = snapshot ? lastSnapshotRows(whole) : inScope(whole).rowsBefore();
      long after = narrower ? inScope(whole).rows() : rows;
      BigDecimal allowed = maxDrop.multiply(BigDecimal.valueOf(before)).movePointLeft(2);
      if (BigDecimal.valueOf(before - after).compareTo(allowed) > 0) {
        breaches.add(
            "down %s from %s%s, and max_drop is %s%%"
                .formatted(
                    Words.percent(before - after, before),
                    Words.number(before),
                    narrower ? " within replace_where" : "",
                    maxDrop));
      }
    }
    breaches.add(0, Words.rows(rows));
    return result(check, breaches.size() == 1, String.join(", ", breaches) + ".", Sample.NONE);
  }

  private CheckResult freshness(Check check, Check.Freshness rule, Prospect prospect) {
    Mark.Kind kind =
        Mark.Kind.of(Columns.find(columns, rule.column()).orElseThrow().type()).orElseThrow();
    Instant now = Instant.now();
    Mark latest = prospect.largest(rule.column(), mark(kind, now.plus(FURTHEST_AHEAD)));
    if (latest == null) {
      return result(check, false, "no row has a value that is not in the future.", Sample.NONE);
    }
    Mark oldest = mark(kind, now.minus(rule.maxAge()));
    boolean fresh = latest.value() >= oldest.value();
    return result(
        check,
        fresh,
        "the latest value is "
            + latest
            + (fresh
                ? "."
                : ", more than "
                    + rule.maxAge().toString().substring(2).toLowerCase(Locale.ROOT)
                    + " ago."),
        Sample.NONE);
  }

  private Mark mark(Mark.Kind kind, Instant time) {
    return new Mark(
        kind,
        switch (kind) {
          case DATE -> time.atZone(zone).toLocalDate().toEpochDay();
          case LOCAL_TIME -> DateTimeUtil.microsFromTimestamp(time.atZone(zone).toLocalDateTime());
          default -> DateTimeUtil.microsFromInstant(time);
        });
  }

  private CheckResult query(Check check, String sql, Prospect prospect) {
    try {
      Prospect.Finding finding = prospect.query(sql);
      // Another table may be the source, with the very values that the masks hide.
      boolean withheld = masks && finding.count() > 0 && prospect.readsOtherTables(sql);
      return found(
          check,
          withheld ? new Prospect.Finding(finding.count(), Sample.NONE) : finding,
          count -> "the query gives " + Words.rows(count) + (withheld ? WITHHELD : "."));
    } catch (IceliftException e) {
      if (e.fault() != Fault.CONFIG && e.fault() != Fault.DATA) {
        throw e;
      }
      // A failure on a value quotes it.
      boolean withheld = e.fault() == Fault.DATA && masks && prospect.readsOtherTables(sql);
      if (!withheld && e.fault() == Fault.DATA && seesOlderRows()) {
        return result(check, false, "the query fails on a value." + OLDER, Sample.NONE);
      }
      return result(
          check,
          false,
          withheld ? "the query fails on a value" + WITHHELD : e.getMessage(),
          Sample.NONE);
    }
  }

  /** No more than it takes to find the row, since samples go into the history and into alerts. */
  private List<String> shownWith(String column) {
    return Stream.concat(naming.stream(), Stream.of(column)).distinct().toList();
  }

  /** No refresh brings a new mask to the rows outside the scope. */
  private boolean seesOlderRows() {
    return masks && hadRows && scope != null && !snapshot;
  }

  private CheckResult found(Check check, Prospect.Finding finding, LongFunction<String> words) {
    boolean holds = finding.count() == 0;
    if (seesOlderRows() && !finding.sample().rows().isEmpty()) {
      return result(check, holds, words.apply(finding.count()) + OLDER, Sample.NONE);
    }
    return result(check, holds, holds ? "" : words.apply(finding.count()), finding.sample());
  }

  private static CheckResult result(Check check, boolean holds, String finding, Sample sample) {
    Verdict otherwise = check.severity() == Check.Severity.WARN ? Verdict.WARNED : Verdict.FAILED;
    return new CheckResult(check.name(), holds ? Verdict.PASSED : otherwise, finding, sample);
  }

  private static List<CheckResult> having(Verdict verdict, List<CheckResult> results) {
    return results.stream().filter(result -> result.verdict() == verdict).toList();
  }
}
