package io.icelift.cli.output;

import io.icelift.server.watch.RootReport;
import java.util.List;

/** What {@code watch --once} did. Its errors have been logged already. */
public record WatchReport(List<RootReport> roots) {
  public int exitStatus() {
    return roots.stream().allMatch(root -> root.errors().isEmpty()) ? 0 : 1;
  }

  @Override
  public String toString() {
    Table table = Table.of("directory", "main task", "scan", "config", "run", "run id");
    for (RootReport root : roots) {
      table.add(
          root.directory(),
          root.mainCode(),
          Text.of(root.scan()),
          root.configVersion(),
          Text.of(root.run()),
          root.runId());
    }
    return table.toString();
  }
}
