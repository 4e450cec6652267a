package io.icelift.cli;

import io.icelift.cli.output.RunList;
import io.icelift.cli.output.RunReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Limit;
import io.icelift.cli.wiring.Workspace;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.RunDetail;
import io.icelift.store.RunSummary;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "runs", description = "List the latest runs, or show one.")
final class RunsCommand implements Action {
  private final Invocation invocation;

  @Parameters(
      arity = "0..1",
      paramLabel = "MAIN | RUN_ID",
      description = "List only this main task's runs, or show this run's sub-tasks.")
  @Nullable String subject;

  @Mixin Limit limit = new Limit();

  RunsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    int most = limit.checked();
    Workspace workspace = invocation.workspace();
    try (ConfigStore store = workspace.openStore()) {
      Workspace.noteEdits(store, subject == null ? store.mainCodes() : List.of(subject));
      Optional<RunDetail> one = Optional.ofNullable(subject).flatMap(store.history()::find);
      if (one.isPresent()) {
        RunReport report = RunReport.of(one.get());
        invocation.print(report, report::detailed);
      } else {
        ZoneId zone = workspace.settings().timezone();
        RunList list =
            RunList.of(
                subject == null ? store.history().latest(most) : runsOf(subject, most, store),
                new ConfigVersions(store)::isFirstAfterChange);
        invocation.print(list, () -> list.text(zone));
      }
    }
    return 0;
  }

  @Override
  public boolean usesEngine() {
    return false;
  }

  private static List<RunSummary> runsOf(String mainCode, int most, ConfigStore store) {
    List<RunSummary> runs = store.history().latestOf(mainCode, most);
    if (runs.isEmpty()) {
      List<String> known = store.mainCodes();
      if (known.stream().noneMatch(mainCode.strip()::equalsIgnoreCase)) {
        throw new IceliftException(
            Fault.USAGE,
            "'%s' is neither a run nor a main task. %s"
                .formatted(mainCode, Suggestions.forName(mainCode, known)));
      }
    }
    return runs;
  }
}
