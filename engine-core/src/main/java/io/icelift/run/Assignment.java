package io.icelift.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.SubTaskParser;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.load.RunContext;
import io.icelift.store.Codes;
import io.icelift.store.RunHistory;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a run is to do, with {@code --resume} resolved.
 *
 * @param request for a resume, the one that is being repeated
 * @param resumes the run with which the chain of attempts began
 * @param finished folded codes of the sub-tasks that succeeded in that chain
 */
record Assignment(RunRequest request, @Nullable String resumes, Set<String> finished) {
  static Assignment fresh(RunRequest request) {
    return new Assignment(request, null, Set.of());
  }

  static Assignment resuming(RunRow last, RunHistory history, RunRequest asked) {
    if (last.kind() != RunKind.RUN) {
      throw new IceliftException(
          Fault.USAGE,
          "The last run, "
              + last.runId()
              + ", was "
              + (last.kind() == RunKind.UNDO ? "an undo" : "a repair")
              + ". Repeat its command to finish it, or run without --resume.");
    }
    if (last.parameters().values().stream().anyMatch(value -> value.contains(Secrets.MASK))) {
      throw new IceliftException(
          Fault.USAGE,
          "Run "
              + last.runId()
              + " had a --param that looks like a secret, and the history does not keep those. Run again with that --param and --sub instead of --resume.");
    }
    String first = requireNonNullElse(last.resumes(), last.runId());
    return new Assignment(
        new RunRequest(
            last.mainCode(),
            last.subCodes(),
            last.bizDate(),
            last.parameters(),
            false,
            last.fullRefresh(),
            last.rangeFrom(),
            last.rangeTo(),
            false,
            last.dryRun(),
            asked.force(),
            asked.startedBy()),
        first,
        history.succeededSince(last.mainCode(), first));
  }

  List<SubTaskParser.Parsed> select(List<SubTaskParser.Parsed> enabled) {
    Set<String> asked = request.subCodes().stream().map(Codes::fold).collect(toSet());
    return enabled.stream()
        .filter(
            row -> {
              String code = Codes.fold(row.config().subCode());
              return (asked.isEmpty() || asked.contains(code)) && !finished.contains(code);
            })
        .toList();
  }

  RunRow toRow(String mainCode, long runNumber, RunKind kind, String startedBy, RunContext run) {
    Map<String, String> parameters = new HashMap<>();
    run.parameters().forEach((name, value) -> parameters.put(name, Secrets.redact(value)));
    return new RunRow(
        run.runId(),
        mainCode,
        runNumber,
        kind,
        run.configVersion(),
        run.bizDate(),
        parameters,
        request.subCodes(),
        run.fullRefresh(),
        run.dryRun(),
        run.from(),
        run.to(),
        resumes,
        startedBy,
        Instant.now(),
        null,
        Status.RUNNING,
        null,
        null);
  }
}
