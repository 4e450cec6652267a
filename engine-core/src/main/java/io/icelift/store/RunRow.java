package io.icelift.store;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code t_etl_v2_run}.
 *
 * @param runNumber counts the main task's runs from 1
 * @param subCodes what {@code --sub} selected; empty for all
 * @param resumes for {@code --resume}, the run with which the chain of attempts began
 * @param finishedAt null while it runs, and if it was killed
 * @param engineId the Spark application id; never to be printed in the output of another run
 */
public record RunRow(
    String runId,
    String mainCode,
    long runNumber,
    RunKind kind,
    long configVersion,
    LocalDate bizDate,
    Map<String, String> parameters,
    List<String> subCodes,
    boolean fullRefresh,
    boolean dryRun,
    @Nullable String rangeFrom,
    @Nullable String rangeTo,
    @Nullable String resumes,
    @Nullable String startedBy,
    Instant startedAt,
    @Nullable Instant finishedAt,
    Status status,
    @Nullable String engineId,
    @Nullable String error) {
  public RunRow {
    parameters = Map.copyOf(parameters);
    subCodes = List.copyOf(subCodes);
  }

  public String mainKey() {
    return Codes.fold(mainCode);
  }

  public @Nullable Long durationMs() {
    return finishedAt == null ? null : Duration.between(startedAt, finishedAt).toMillis();
  }

  /** The same run, further on. */
  public RunRow with(
      Status status,
      @Nullable Instant finishedAt,
      @Nullable String engineId,
      @Nullable String error) {
    return new RunRow(
        runId,
        mainCode,
        runNumber,
        kind,
        configVersion,
        bizDate,
        parameters,
        subCodes,
        fullRefresh,
        dryRun,
        rangeFrom,
        rangeTo,
        resumes,
        startedBy,
        startedAt,
        finishedAt,
        status,
        engineId,
        error);
  }
}
