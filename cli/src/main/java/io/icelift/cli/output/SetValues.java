package io.icelift.cli.output;

import io.icelift.store.SubRunRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A command's runs as DolphinScheduler's output parameters. It pastes them into scripts and SQL
 * unquoted, so each value is a number, a date, an id or a status: never text from users or data.
 */
public final class SetValues {
  private SetValues() {}

  /** Counts are summed over the runs; the rest is that of the last. */
  public static void print(List<RunReport> runs, boolean toStandardError, Console console) {
    RunReport last = runs.get(runs.size() - 1);
    Map<String, Object> values = new LinkedHashMap<>(Map.of("status", Text.of(last.status())));
    if (last.runId() != null) {
      values.put("run_id", last.runId());
      values.put("biz_date", String.valueOf(last.bizDate()));
      values.put("config_version", String.valueOf(last.configVersion()));
    }
    Map<String, Long> counts = new LinkedHashMap<>();
    List.of("rows_read", "rows_written", "rows_deleted").forEach(name -> counts.put(name, 0L));
    for (SubRunRow sub : runs.stream().flatMap(run -> run.subTasks().stream()).toList()) {
      counts.merge("rows_read", sub.rowsRead(), Long::sum);
      counts.merge("rows_written", sub.rowsWritten(), Long::sum);
      counts.merge("rows_deleted", sub.rowsDeleted(), Long::sum);
      if (sub.subCode().matches("[\\p{L}\\p{Nd}_.-]+")) {
        counts.merge("rows_written." + sub.subCode(), sub.rowsWritten(), Long::sum);
      }
    }
    values.putAll(counts);
    values.forEach((name, value) -> console.setValue(name, value, toStandardError));
  }
}
