package io.icelift.load;

import static java.util.Objects.requireNonNull;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.engine.EngineTask;
import io.icelift.engine.LoadState;
import io.icelift.engine.TargetTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import java.util.Optional;

/** Reads and sets a sub-task's watermark outside a run. */
public final class Watermarks {
  private Watermarks() {}

  /** The watermark that the sub-task's next load goes on from. */
  public static Optional<Watermark> show(EngineTask engine, EtlSubTaskConfig config) {
    TableName target = config.target();
    return Optional.ofNullable(target == null ? null : engine.target(target).state(config.key()))
        .map(LoadState::watermark);
  }

  /**
   * Declares that the target holds the source's rows up to a value. The next load reads from there,
   * less {@code lookback}.
   */
  public static Watermark set(
      EngineTask engine, EtlSubTaskConfig config, String value, RunContext run) {
    SourceRef source = config.source();
    TableName name = config.target();
    if (source == null || name == null || !LoadRules.isIncremental(config)) {
      throw new IceliftException(
          Fault.USAGE,
          config.key() + " keeps no watermark: it is not an upsert or append with an incr_field.");
    }
    TargetTable target = engine.target(name);
    if (!target.hasRows()) {
      throw new IceliftException(
          Fault.USAGE,
          name
              + " has no rows, so its next load reads everything. To load only a range, run with --from.");
    }
    IncrColumn incr =
        IncrColumn.of(
            ShardLookup.open(engine, source, config.options()).description(),
            requireNonNull(config.incrField()));
    Mark mark = incr.parse("watermark", value, run.zone());
    Watermark watermark = new Watermark(incr.name(), mark, mark, null, null);
    LoadState stored = target.state(config.key());
    target.saveState(
        config.key(),
        new LoadState(
            run.runId(),
            run.configVersion(),
            watermark,
            stored == null ? null : stored.definition()));
    return watermark;
  }
}
