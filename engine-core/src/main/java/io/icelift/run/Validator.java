package io.icelift.run;

import static java.util.stream.Collectors.joining;

import io.icelift.EtlSubTaskConfig;
import io.icelift.SubTaskProcessor;
import io.icelift.config.SourceRef;
import io.icelift.config.SubTaskParser;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Secrets;
import io.icelift.error.Suggestions;
import io.icelift.load.Preflight;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds all that is wrong with a run's rows before any of them starts. */
final class Validator {
  private final ParsedTask task;
  private final ProcessorRegistry registry;
  private final Engine engine;
  private final Preflight preflight;

  Validator(ParsedTask task, ProcessorRegistry registry, Engine engine, Preflight preflight) {
    this.task = task;
    this.registry = registry;
    this.engine = engine;
    this.preflight = preflight;
  }

  /** Refuses a default option of the main task that no sub-task's processor, on or off, knows. */
  void checkDefaultOptions(List<SubTaskParser.Parsed> enabled) {
    Set<String> known = new HashSet<>(TaskOptions.KEYS);
    Set<String> keys = task.main().optionKeys();
    for (SubTaskParser.Parsed row :
        known.containsAll(keys)
            ? List.<SubTaskParser.Parsed>of()
            : Stream.concat(enabled.stream(), task.switchedOff()).toList()) {
      // A processor that cannot be asked might know the key, and its own row fails anyway.
      if (!(registry.resolve(row.config()) instanceof ProcessorRegistry.Resolution.Found found)
          || !ask(
                  found.processor(),
                  it -> {
                    known.addAll(it.optionKeys());
                    return List.of();
                  })
              .isEmpty()) {
        return;
      }
    }
    List<Problem> problems = unknownKeys(keys.stream(), known);
    if (!problems.isEmpty()) {
      throw new IceliftException(
          Fault.USAGE,
          "Main task "
              + task.main().code()
              + " has a bad row in t_etl_v2_main:"
              + problems.stream().map(problem -> "\n  " + problem).collect(joining()));
    }
  }

  SubTask validate(SubTaskParser.Parsed row) {
    EtlSubTaskConfig config = row.config();
    List<Problem> problems = new ArrayList<>(row.problems());
    // A bad cell reads as blank, and what follows from that would only mislead.
    boolean cellsAreGood = problems.isEmpty();
    SubTaskProcessor processor = null;
    ProcessorRegistry.Resolution resolution = registry.resolve(config);
    if (resolution instanceof ProcessorRegistry.Resolution.Refused refused) {
      problems.add(refused.problem());
    } else if (resolution instanceof ProcessorRegistry.Resolution.Found found) {
      processor = found.processor();
      problems.addAll(ask(processor, it -> ownUnknownKeys(config, it)));
      if (cellsAreGood) {
        problems.addAll(ask(processor, it -> it.validate(config)));
      }
    }
    if (cellsAreGood) {
      problems.addAll(preflight.problemsOf(config));
    }
    config.dependsOn().stream()
        .filter(code -> !task.has(code))
        .forEach(code -> problems.add(new Problem("depends_on", code, task.noSuchSubTask(code))));

    Set<String> reads = new HashSet<>();
    Set<String> writes = new HashSet<>();
    if (config.source() instanceof SourceRef.Lake lake) {
      reads.add(lake.name().folded());
    }
    if (config.target() != null) {
      writes.add(config.target().folded());
    }
    List<String> statements = preflight.statementsOf(config);
    if (!statements.isEmpty()) {
      try {
        Engine.TableUse use = engine.tablesOf(statements);
        use.reads().forEach(table -> reads.add(table.folded()));
        use.writes().forEach(table -> writes.add(table.folded()));
      } catch (RuntimeException | StackOverflowError e) {
        problems.add(
            new Problem(
                "custom_sql",
                String.join("; ", statements),
                e instanceof IceliftException expected
                    ? expected.getMessage()
                    : "the engine's parser failed: "
                        + Failures.describe(e)
                        + ". Simplify the SQL."));
      }
    }
    return new SubTask(
        config,
        processor,
        problems.stream().map(Validator::redacted).distinct().toList(),
        reads,
        writes);
  }

  private List<Problem> ownUnknownKeys(EtlSubTaskConfig config, SubTaskProcessor processor) {
    Set<String> known = new HashSet<>(TaskOptions.KEYS);
    known.addAll(processor.optionKeys());
    Set<String> defaults = task.main().optionKeys();
    return unknownKeys(
        config.options().others().keySet().stream().filter(key -> !defaults.contains(key)), known);
  }

  private static List<Problem> unknownKeys(Stream<String> keys, Set<String> known) {
    return keys.filter(key -> known.stream().noneMatch(key::equalsIgnoreCase))
        .sorted()
        .map(
            key ->
                new Problem(
                    "options", key, "not a known option. " + Suggestions.forName(key, known)))
        .toList();
  }

  /** Whatever a processor throws becomes a problem of the row. */
  private static List<Problem> ask(
      SubTaskProcessor processor, Function<SubTaskProcessor, List<Problem>> question) {
    try {
      return List.copyOf(question.apply(processor));
    } catch (Throwable e) {
      return List.of(
          new Problem(
              "processor",
              processor.getClass().getName(),
              "failed while checking this row: "
                  + Failures.describe(e)
                  + ". Repair the processor."));
    }
  }

  private static Problem redacted(Problem problem) {
    return new Problem(
        problem.column(),
        problem.value() == null ? null : Secrets.redact(problem.value()),
        Secrets.redact(problem.message()));
  }
}
