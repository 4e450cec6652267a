package io.icelift.cli;

import static java.util.Objects.requireNonNull;

import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print the script that completes commands and options in bash and zsh.",
    footer = "%nSave it to a file, and source that in ~/.bashrc or ~/.zshrc.")
final class CompletionCommand implements Action {
  private final Invocation invocation;

  @Spec @Nullable CommandSpec spec;

  CompletionCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    CommandSpec root = requireNonNull(spec).root();
    String script = AutoComplete.bash(root.name(), root.commandLine());
    invocation.print(Map.of("script", script), () -> script);
    return 0;
  }

  @Override
  public boolean usesEngine() {
    return false;
  }
}
