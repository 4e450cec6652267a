package io.icelift.cli;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.run.BizDates;
import io.icelift.run.RunRequest;
import io.icelift.store.ThisProcess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that decide what a run loads, and so also what {@code plan} and {@code try} show. */
final class RunOptions {
  @Option(
      names = "--biz-date",
      paramLabel = "DATE[..DATE]",
      description =
          "$${biz_date}, as yyyy-MM-dd or yyyyMMdd. Default: yesterday. A range runs each day, oldest first.")
  @Nullable String bizDate;

  @Option(
      names = "--param",
      paramLabel = "KEY=VALUE",
      description = "The variable $${KEY}. Repeatable.")
  List<String> parameters = new ArrayList<>();

  @Option(names = "--full-refresh", description = "Read everything, and replace the targets' rows.")
  boolean fullRefresh;

  @Option(
      names = "--from",
      paramLabel = "VALUE",
      description = "Read from this incr_field value on. Leaves the watermark alone.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "VALUE",
      description = "Read up to and with this value. A day counts whole.")
  @Nullable String to;

  @Option(
      names = "--force",
      description =
          "Store a snapshot under an earlier date, or replace a table that is newer or that another main task loads.")
  boolean force;

  /** Null unless --biz-date is a range. */
  @Nullable BizDates range() {
    return bizDate != null && BizDates.isRange(bizDate) ? BizDates.parse(bizDate) : null;
  }

  /** For a range, the request of its first day. */
  RunRequest request(
      String mainCode,
      List<String> subCodes,
      boolean resume,
      boolean waits,
      boolean dryRun,
      String startedBy) {
    return new RunRequest(
        mainCode,
        subCodes,
        bizDate == null ? null : BizDates.parse(bizDate).first(),
        variables(),
        resume,
        fullRefresh,
        from,
        to,
        waits,
        dryRun,
        force,
        startedBy);
  }

  RunRequest preview(String mainCode, List<String> subCodes) {
    if (range() != null) {
      throw new IceliftException(
          Fault.USAGE,
          "Only a run takes a range of dates, as each day may build on the one before. Name one day.");
    }
    return request(mainCode, subCodes, false, false, false, ThisProcess.user());
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    for (String parameter : parameters) {
      Secrets.refuseAsParameter(parameter);
      String[] parts = parameter.split("=", 2);
      if (parts.length < 2) {
        throw new IceliftException(
            Fault.USAGE, "--param '" + parameter + "' has no value. Write KEY=VALUE.");
      }
      if (variables.put(parts[0], parts[1]) != null) {
        throw new IceliftException(
            Fault.USAGE, "--param " + parts[0] + " is given twice. Remove one.");
      }
    }
    return variables;
  }
}
