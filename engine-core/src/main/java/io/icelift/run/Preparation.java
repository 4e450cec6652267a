package io.icelift.run;

import io.icelift.config.CustomSql;
import io.icelift.config.SubTaskParser;
import io.icelift.engine.Engine;
import io.icelift.load.Preflight;
import io.icelift.load.RunContext;
import java.util.List;

/** A task's rows, validated for a run. */
record Preparation(Preflight preflight, List<SubTask> subTasks) {

  /**
   * @param enabled every row that is switched on
   * @param selected those of them that are to run
   */
  static Preparation of(
      ParsedTask task,
      List<SubTaskParser.Parsed> enabled,
      List<SubTaskParser.Parsed> selected,
      RunContext run,
      Engine engine,
      ProcessorRegistry registry) {
    Preflight preflight =
        new Preflight(
            run,
            enabled.stream()
                .filter(row -> mayLoad(row, registry))
                .map(SubTaskParser.Parsed::config)
                .toList());
    Validator validator = new Validator(task, registry, engine, preflight);
    validator.checkDefaultOptions(enabled);
    return new Preparation(preflight, selected.stream().map(validator::validate).toList());
  }

  /** A custom processor with nothing to read has its target for something else, such as upkeep. */
  private static boolean mayLoad(SubTaskParser.Parsed row, ProcessorRegistry registry) {
    return row.namesSource()
        || row.config().customSql() instanceof CustomSql.Query
        || row.isBad("custom_sql")
        || registry.isGeneral(row.config());
  }
}
