package io.icelift.run;

import io.icelift.EtlSubTaskConfig;
import io.icelift.SubTaskProcessor;
import io.icelift.config.ColumnOptions;
import io.icelift.config.CustomSql;
import io.icelift.config.OptionKeys;
import io.icelift.config.SubTaskParser;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Engine;
import io.icelift.error.Problem;
import io.icelift.error.Secrets;
import io.icelift.load.Preflight;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds all that is wrong with a run's rows before any of them starts. */
final class Validator {
  private static final Pattern CREATES_FROM_QUERY =
      Pattern.compile("(?i)\\bAS[\\s(]+(?:SELECT|WITH|FROM|TABLE)\\b");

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
    List<Problem> problems = OptionKeys.unknown(keys, known);
    if (!problems.isEmpty()) {
      throw task.main().refusal(problems);
    }
  }

  SubTask validate(SubTaskParser.Parsed row) {
    EtlSubTaskConfig config = row.config();
    List<Problem> problems = new ArrayList<>(row.problems());
    SubTaskProcessor processor = null;
    ProcessorRegistry.Resolution resolution = registry.resolve(config);
    if (resolution instanceof ProcessorRegistry.Resolution.Refused refused) {
      problems.add(refused.problem());
    } else if (resolution instanceof ProcessorRegistry.Resolution.Found found) {
      processor = found.processor();
      problems.addAll(ask(processor, it -> ownUnknownKeys(row, it)));
      problems.addAll(ask(processor, it -> ignoredMask(row, it)));
      ask(processor, it -> it.validate(config)).stream()
          .filter(problem -> !followsFromBadCell(problem, row))
          .forEach(problems::add);
    }
    problems.addAll(preflight.sharingProblems(row));
    problems.addAll(engine.problems(config));
    if (row.optionKeys().contains("checks")
        && !config.options().checks().isEmpty()
        && neverLoads(config)) {
      problems.add(
          new Problem(
              "options.checks",
              config.options().checks().get(0).name(),
              "checks hold back a load, and this sub-task makes none. Move them to the one that loads the table."));
    }
    config.dependsOn().stream()
        .filter(code -> !task.has(code))
        .forEach(code -> problems.add(new Problem("depends_on", code, task.noSuchSubTask(code))));
    RowTables tables = new RowTables(row, preflight, engine);
    problems.addAll(tables.problems());
    return new SubTask(
        config,
        processor,
        problems.stream().map(Validator::redacted).distinct().toList(),
        tables.reads(),
        tables.writes(),
        tables.consulted());
  }

  private boolean neverLoads(EtlSubTaskConfig config) {
    return registry.isBuiltIn(config)
        && (config.customSql() instanceof CustomSql.Statements
            || (config.source() == null
                && !(config.customSql() instanceof CustomSql.Query)
                && !registry.isGeneral(config)));
  }

  /** A processor sees a bad cell as blank, and what it makes of that would only mislead. */
  private static boolean followsFromBadCell(Problem problem, SubTaskParser.Parsed row) {
    return row.isBad(problem.column())
        || switch (problem.column()) {
          case "source_table" -> row.isBad("source_db", "custom_sql");
          case "target_table" -> row.isBad("custom_sql");
          case "custom_sql" -> row.isBad("write_mode");
          // It may have tripped over the blank.
          case "processor" -> !row.problems().isEmpty();
          default -> false;
        };
  }

  private List<Problem> ownUnknownKeys(SubTaskParser.Parsed row, SubTaskProcessor processor) {
    Set<String> known = new HashSet<>(TaskOptions.KEYS);
    known.addAll(processor.optionKeys());
    Set<String> keys = new HashSet<>(row.optionKeys());
    keys.removeAll(task.main().optionKeys());
    return OptionKeys.unknown(keys, known);
  }

  /** The main task's mask may pass by a built-in processor, unless that would copy rows. */
  private List<Problem> ignoredMask(SubTaskParser.Parsed row, SubTaskProcessor processor) {
    ColumnOptions options = row.config().options().columnOptions();
    boolean movesNoRows =
        registry.isBuiltIn(processor)
            && !(row.config().customSql() instanceof CustomSql.Statements script
                && CREATES_FROM_QUERY.matcher(script.text()).find());
    if (options.masks().isEmpty()
        || processor.appliesMasks()
        || (movesNoRows && !row.optionKeys().contains("mask"))) {
      return List.of();
    }
    return List.of(
        new Problem(
            "options.mask",
            options.masksText(),
            processor.getClass().getSimpleName()
                + " would ignore it. Set processor to Desensitize, or write mask: null in this row's options."));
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
