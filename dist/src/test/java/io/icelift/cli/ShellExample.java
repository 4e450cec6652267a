package io.icelift.cli;

import static java.io.OutputStream.nullOutputStream;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.cli.output.Console;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Host;
import io.icelift.cli.wiring.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** One command of a shell example in the docs. */
record ShellExample(String program, List<String> arguments) {
  /** Programs whose arguments are not Icelift's to judge. */
  private static final Set<String> OTHERS =
      Set.of("cd", "curl", "export", "git", "hdfs", "jar", "java", "javac", "mvn", "source", "tar");

  private static final Pattern WORD =
      Pattern.compile("#.*|&&|[|;\n]|(?:'[^']*'|\"[^\"]*\"|[^\\s|;'\"])+");

  /** Splits a script into commands and words, and expands nothing. */
  static List<ShellExample> in(String script) {
    List<ShellExample> commands = new ArrayList<>();
    List<String> words = new ArrayList<>();
    for (String word :
        WORD.matcher(script.replace("\\\n", " ") + "\n")
            .results()
            .map(MatchResult::group)
            .toList()) {
      if (word.matches("#.*|&&|[|;\n]")) {
        List<String> command =
            words.stream()
                .dropWhile(it -> it.matches("exec|\\w+=.*"))
                .takeWhile(it -> !it.startsWith(">"))
                .map(it -> it.replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
                .toList();
        if (!command.isEmpty()) {
          commands.add(new ShellExample(command.get(0), command.subList(1, command.size())));
        }
        words.clear();
      } else {
        words.add(word);
      }
    }
    return commands;
  }

  /** Icelift's arguments must parse, and a script of the checkout must exist. */
  void check() {
    if (program.matches("(.*/)?(icelift|spark-submit)")) {
      var unused = parse();
    } else if (program.startsWith("scripts/")) {
      assertThat(Page.CHECKOUT.resolve(program)).isExecutable();
    } else if (!program.equals(".")) {
      assertThat(program).isIn(OTHERS);
    }
  }

  /** The command, with its options filled in by the real command line. */
  Object parse() {
    Invocation invocation =
        new Invocation(Host.STANDALONE, new Console(nullOutputStream(), nullOutputStream()));
    boolean submitted = program.endsWith("spark-submit");
    CommandLine root =
        submitted
            ? invocation.commandLine(new RunCommand(invocation))
            : Icelift.commands(invocation);
    String[] own =
        arguments.stream()
            .dropWhile(word -> submitted && !word.endsWith("icelift-app.jar"))
            .skip(submitted ? 1 : 0)
            .toArray(String[]::new);
    List<CommandLine> path = root.parseArgs(own).asCommandLineList();
    Object command = path.get(path.size() - 1).getCommand();
    if (path.stream().noneMatch(it -> it.isUsageHelpRequested() || it.isVersionHelpRequested())) {
      assertThat(command).isInstanceOf(Action.class);
    }
    return command;
  }
}
