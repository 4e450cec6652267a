package io.icelift.cli;

import io.icelift.cli.output.Progress;
import io.icelift.cli.output.WatermarkList;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.load.RunContext;
import io.icelift.load.Watermarks;
import io.icelift.run.ConfiguredSubTask;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.store.ConfigStore;
import io.icelift.watermark.Watermark;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "set", description = "Declare that a target holds its source's rows up to a value.")
final class WatermarkSetCommand implements Action {
  private final Invocation invocation;

  @Parameters(index = "0", paramLabel = "MAIN", description = "A main_code in t_etl_v2_main.")
  String mainCode = "";

  @Parameters(index = "1", paramLabel = "SUB", description = "One of its sub-tasks.")
  String subCode = "";

  @Parameters(
      index = "2",
      paramLabel = "VALUE",
      description = "A whole number, yyyy-MM-dd or 'yyyy-MM-dd HH:mm:ss', as incr_field needs.")
  String value = "";

  @Option(names = "--wait", description = "Wait for a live run of the task, rather than exit 3.")
  boolean waits;

  WatermarkSetCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    Workspace workspace = invocation.workspace();
    Cancellation cancellation = invocation.cancelOnSignal();
    try (ConfigStore store = workspace.openStore();
        Engine engine = workspace.newEngine(store, store.read(mainCode).main(), "watermark");
        Progress progress = Progress.on(invocation.console())) {
      EtlV2MainRunner runner = workspace.newRunner(store, engine, progress);
      WatermarkList.Entry entry =
          runner.underLease(
              mainCode,
              waits,
              cancellation,
              run -> set(runner.subTask(mainCode, subCode), engine, run, cancellation));
      WatermarkList list = new WatermarkList(List.of(entry));
      invocation.print(list, list::toString);
    }
    return 0;
  }

  private WatermarkList.Entry set(
      ConfiguredSubTask sub, Engine engine, RunContext run, Cancellation cancellation) {
    try (EngineTask task = engine.open(sub.config().key(), sub.datasources(), cancellation)) {
      Watermark watermark = Watermarks.set(task, sub.config(), value, run);
      return WatermarkList.Entry.of(sub.config(), Optional.of(watermark));
    }
  }
}
