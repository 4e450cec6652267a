package io.icelift.cli.output;

import io.icelift.check.Words;
import io.icelift.load.Loader;
import io.icelift.run.RunListener;
import io.icelift.run.SubTaskResult;
import io.icelift.store.SubRunRow;
import java.util.List;
import java.util.function.Consumer;

/** Follows a run on standard error, a line for each event. */
public sealed class Progress implements RunListener, AutoCloseable permits LiveProgress {
  private final Console console;
  private Consumer<String> runIds = id -> {};
  private int total;
  private int finished;

  Progress(Console console) {
    this.console = console;
  }

  /** Live on a terminal, and plain lines elsewhere. */
  public static Progress on(Console console) {
    return Screen.ofStandardError()
        .<Progress>map(screen -> LiveProgress.start(console, screen))
        .orElseGet(() -> new Progress(console));
  }

  /** Also passes on the id of each run that starts. */
  public synchronized Progress telling(Consumer<String> runIds) {
    this.runIds = runIds;
    return this;
  }

  @Override
  public void notice(String message) {
    console.log(message);
  }

  @Override
  public synchronized void runStarted(Start start) {
    runIds.accept(start.runId());
    total = start.subCodes().size();
    finished = 0;
    console.log(
        "Run %s of %s, config version %d, business date %s%s"
            .formatted(
                start.runId(),
                start.mainCode(),
                start.configVersion(),
                start.bizDate(),
                start.resumes() == null ? "" : ", resuming " + start.resumes()));
  }

  @Override
  public void problemsFound(List<SubTaskProblem> problems) {
    console.log("These rows of t_etl_v2_sub cannot run:");
    problems.forEach(problem -> console.log("  " + problem));
  }

  @Override
  public void subTaskStarted(String subCode) {
    console.log(Text.safeLine(subCode + ": started"));
  }

  @Override
  public void subTaskActivity(String subCode, String activity) {
    // The steps of a load that goes well would only bury the lines that matter.
    if (activity.startsWith(Loader.RETRYING)) {
      console.log(Text.safeLine(subCode + ": " + activity));
    }
  }

  @Override
  public synchronized void subTaskFinished(SubTaskResult result) {
    finished(result.toRow("", null));
    if (result.stackTrace() != null) {
      console.log(result.stackTrace().stripTrailing());
    }
  }

  synchronized void finished(SubRunRow sub) {
    finished++;
    StringBuilder line = new StringBuilder(sub.subCode() + ": " + Text.of(sub.status()));
    if (sub.durationMs() != null) {
      line.append(" after ").append(Text.duration(sub.durationMs()));
    }
    if (sub.writeMode() != null) {
      line.append(", rows written: ").append(Words.number(sub.rowsWritten()));
    }
    console.log(Text.safeLine(line + " (" + tally() + ")"));
  }

  @Override
  public void close() {}

  synchronized String tally() {
    return finished + " of " + total + " done";
  }
}
