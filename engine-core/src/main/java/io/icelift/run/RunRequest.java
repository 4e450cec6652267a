package io.icelift.run;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.RunContext;
import io.icelift.sql.Variables;
import io.icelift.store.Codes;
import io.icelift.store.ThisProcess;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code icelift run} was asked to do. A contradictory request is a {@link Fault#USAGE}.
 *
 * @param subCodes empty for all that are switched on
 * @param bizDate null for yesterday in the business zone
 * @param waits whether to wait for a live run of the same task instead of failing
 * @param dryRun whether to only preview the maintenance sub-tasks, and leave the others out
 * @param force whether to load a date that a snapshot or a replace would refuse
 * @param startedBy the name that goes into the history
 */
public record RunRequest(
    String mainCode,
    List<String> subCodes,
    @Nullable LocalDate bizDate,
    Map<String, String> parameters,
    boolean resume,
    boolean fullRefresh,
    @Nullable String from,
    @Nullable String to,
    boolean waits,
    boolean dryRun,
    boolean force,
    String startedBy) {
  public RunRequest {
    subCodes = List.copyOf(subCodes);
    parameters = Map.copyOf(parameters);
    boolean ranged = from != null || to != null;
    if (Cells.text(mainCode) == null) {
      throw usage("The main task's code is blank. Name the task to run.");
    }
    if (resume
        && (ranged
            || fullRefresh
            || bizDate != null
            || !subCodes.isEmpty()
            || !parameters.isEmpty())) {
      throw usage(
          "--resume repeats the last run's --sub, --biz-date, --param, --full-refresh, --from and --to. Leave those out, or run without --resume.");
    }
    if (resume && dryRun) {
      throw usage(
          "--resume finishes the last run as it was started. Leave out --dry-run or --resume.");
    }
    if (fullRefresh && ranged) {
      throw usage(
          "--full-refresh replaces all rows, while --from and --to read only some. Use one or the other.");
    }
    if ((from != null && from.isBlank()) || (to != null && to.isBlank())) {
      throw usage("--from or --to is blank. Give a value, or leave the option out.");
    }
    checkParameterNames(parameters.keySet());
  }

  /** A plain run of the whole task. */
  public static RunRequest of(String mainCode) {
    return of(mainCode, List.of(), null, Map.of());
  }

  /** A plain run by this process's user. */
  public static RunRequest of(
      String mainCode,
      List<String> subCodes,
      @Nullable LocalDate bizDate,
      Map<String, String> parameters) {
    return new RunRequest(
        mainCode,
        subCodes,
        bizDate,
        parameters,
        false,
        false,
        null,
        null,
        false,
        false,
        false,
        ThisProcess.user());
  }

  public RunRequest withFullRefresh() {
    return new RunRequest(
        mainCode,
        subCodes,
        bizDate,
        parameters,
        resume,
        true,
        from,
        to,
        waits,
        dryRun,
        force,
        startedBy);
  }

  RunContext context(String runId, long configVersion, ZoneId zone) {
    return new RunContext(
        runId,
        configVersion,
        zone,
        requireNonNullElse(bizDate, LocalDate.now(zone).minusDays(1)),
        parameters,
        fullRefresh,
        from,
        to,
        dryRun,
        force);
  }

  RunRequest on(LocalDate day) {
    return new RunRequest(
        mainCode,
        subCodes,
        day,
        parameters,
        resume,
        fullRefresh,
        from,
        to,
        waits,
        dryRun,
        force,
        startedBy);
  }

  private static void checkParameterNames(Set<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      String folded = Codes.fold(name);
      if (!name.matches("[\\p{L}\\p{Nd}_.-]+")) {
        throw usage("--param '" + name + "' is not a name. Use letters, digits, _, - and dots.");
      }
      if (Variables.BUILT_IN.contains(folded.replaceFirst("-\\d+$", ""))) {
        throw usage(
            "--param "
                + name
                + " would hide a built-in variable. Rename it; the business date is set with --biz-date.");
      }
      if (!seen.add(folded)) {
        throw usage("--param " + name + " is given twice, as case does not count. Remove one.");
      }
    }
  }

  private static IceliftException usage(String message) {
    return new IceliftException(Fault.USAGE, message);
  }
}
