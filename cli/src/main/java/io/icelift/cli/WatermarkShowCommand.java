package io.icelift.cli;

import io.icelift.cli.output.WatermarkList;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Cells;
import io.icelift.config.SubRow;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.error.IceliftException;
import io.icelift.load.Watermarks;
import io.icelift.run.ConfiguredSubTask;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.run.RunListener;
import io.icelift.store.ConfigStore;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Show the watermarks that are stored with the targets.")
final class WatermarkShowCommand implements Action {
  private final Invocation invocation;

  @Parameters(index = "0", paramLabel = "MAIN", description = "A main_code in t_etl_v2_main.")
  String mainCode = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SUB",
      description = "A sub_code. Default: all that have an incr_field.")
  @Nullable String subCode;

  WatermarkShowCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    Workspace workspace = invocation.workspace();
    try (ConfigStore store = workspace.openStore();
        Engine engine = workspace.newEngine(store, store.read(mainCode).main(), "watermark")) {
      Workspace.noteEdits(store, List.of(mainCode));
      EtlV2MainRunner runner = workspace.newRunner(store, engine, RunListener.NONE);
      WatermarkList list =
          new WatermarkList(
              subCode != null
                  ? List.of(read(runner.subTask(mainCode, subCode), engine))
                  : readAll(store.read(mainCode).subs(), runner, engine));
      invocation.print(list, list::toString);
      return list.watermarks().stream().allMatch(entry -> entry.error() == null) ? 0 : 1;
    }
  }

  private List<WatermarkList.Entry> readAll(
      List<SubRow> rows, EtlV2MainRunner runner, Engine engine) {
    return rows.stream()
        .filter(row -> Cells.text(row.incrField()) != null)
        .map(row -> Objects.requireNonNullElse(Cells.text(row.subCode()), ""))
        .sorted()
        .map(
            code -> {
              try {
                return read(runner.subTask(mainCode, code), engine);
              } catch (IceliftException e) {
                return WatermarkList.Entry.unreadable(code, e.getMessage());
              }
            })
        .toList();
  }

  private static WatermarkList.Entry read(ConfiguredSubTask sub, Engine engine) {
    try (EngineTask task = engine.open(sub.config().key(), sub.datasources(), new Cancellation())) {
      return WatermarkList.Entry.of(sub.config(), Watermarks.show(task, sub.config()));
    }
  }
}
