package io.icelift.preview;

import io.icelift.check.CheckResult;
import io.icelift.check.CheckResult.Verdict;
import io.icelift.check.Words;
import io.icelift.config.Check;
import io.icelift.config.WriteMode;
import io.icelift.engine.EngineTask;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.Rehearsal;
import io.icelift.engine.Rows;
import io.icelift.engine.Sample;
import io.icelift.load.Columns;
import io.icelift.load.PlannedLoad;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Rehearses a load on its first rows, and says no more of its checks than those rows can prove. */
public final class Sampler {
  private final PlannedLoad load;
  private final LoadPlan plan;
  private final Rehearsal rehearsal;
  private final int limit;

  private Sampler(EngineTask engine, PlannedLoad load, int limit) {
    this.load = load;
    this.plan = load.plan();
    this.rehearsal = engine.rehearse(plan, limit);
    this.limit = limit;
  }

  public static Trial.Load sample(EngineTask engine, PlannedLoad load, int limit, int shown) {
    Sampler sampler = new Sampler(engine, load, limit);
    Sample rows = sampler.rehearsal.rows();
    return new Trial.Load(
        LoadOutline.of(load, null),
        rows.rows().size(),
        new Sample(rows.columns(), rows.rows().stream().limit(shown).toList()),
        load.checks().checks().stream().map(sampler::judge).toList(),
        sampler.caveats());
  }

  private CheckResult judge(Check check) {
    Check.Rule rule = check.rule();
    Optional<String> unloaded =
        columnsOf(rule).stream().filter(column -> !isLoaded(column)).findFirst();
    if (unloaded.isPresent()) {
      return notJudged(check, "this load does not give " + unloaded.get() + ".", Sample.NONE);
    }
    boolean wholeTable = isWholeTable();
    if (!wholeTable && (rule instanceof Check.RowCount || rule instanceof Check.Freshness)) {
      return notJudged(check, "it takes the whole table.", Sample.NONE);
    }
    if (rule instanceof Check.Sql sql) {
      // Whatever the rows, a query that cannot run fails the check.
      if (!load.checks().canRun(sql, rehearsal.table())) {
        return load.checks().judge(check, rehearsal.table());
      }
      wholeTable &= Columns.names(plan.schemaChange().result()).stream().allMatch(this::isLoaded);
    }
    CheckResult result = load.checks().judge(check, rehearsal.table());
    boolean holds = result.verdict() == Verdict.PASSED;
    if (wholeTable) {
      return result;
    }
    if (rule instanceof Check.Sql) {
      return notJudged(
          check,
          "it takes the whole table. On the sample alone, "
              + (holds ? "the query gives no row." : result.finding()),
          result.sample());
    }
    if (rehearsal.rows().rows().isEmpty()) {
      return notJudged(check, "the sample has no row.", Sample.NONE);
    }
    if (holds) {
      return new CheckResult(check.name(), Verdict.PASSED_ON_SAMPLE, "", Sample.NONE);
    }
    return rowsAreFinal()
        ? result
        : notJudged(
            check,
            "the load may not write these very rows. In the sample: " + result.finding(),
            result.sample());
  }

  /** Not if a later version of a key may replace one, or they were made of a part of the source. */
  private boolean rowsAreFinal() {
    return !hasVersions() && !isPartial();
  }

  private boolean hasVersions() {
    return plan.matching() instanceof Matching.ByKey upsert && !upsert.keyIsSourceKey();
  }

  private boolean isPartial() {
    return Rehearsal.cutsSource(plan.rows())
        && plan.rows() instanceof Rows.Query query
        && query.shape().combinesSourceRows() != null;
  }

  private boolean isWholeTable() {
    return rehearsal.rows().rows().size() < limit
        && !Rehearsal.cutsSource(plan.rows())
        && rowsAreFinal()
        && (!plan.target().hasRows()
            || plan.mode() == WriteMode.SNAPSHOT
            || (plan.clears() && plan.scope() == null));
  }

  private boolean isLoaded(String column) {
    return Columns.find(plan.columns(), column).isPresent();
  }

  private List<String> caveats() {
    List<String> caveats = new ArrayList<>(Caveats.notesOf(plan));
    Window window = plan.rows().window();
    if (rehearsal.rows().rows().isEmpty() && window != null && !window.isUnbounded()) {
      caveats.add("The window gives no row. To sample older rows, use --from or --full-refresh.");
    }
    if (Rehearsal.cutsSource(plan.rows())) {
      caveats.add(
          "The query saw no more than "
              + Words.rows(limit)
              + " of the source"
              + (isPartial() ? ", so what it adds up or picks may be partial." : "."));
    }
    if (hasVersions()) {
      caveats.add("The sample may hold several versions of a key. A run keeps the latest.");
    }
    return caveats;
  }

  private static List<String> columnsOf(Check.Rule rule) {
    if (rule instanceof Check.NotNull notNull) {
      return List.of(notNull.column());
    }
    if (rule instanceof Check.AcceptedValues accepted) {
      return List.of(accepted.column());
    }
    if (rule instanceof Check.Freshness freshness) {
      return List.of(freshness.column());
    }
    return rule instanceof Check.Unique unique ? unique.columns() : List.of();
  }

  private static CheckResult notJudged(Check check, String why, Sample sample) {
    return new CheckResult(check.name(), Verdict.NOT_JUDGED, why, sample);
  }
}
