package io.icelift.run;

import static java.util.stream.Collectors.toSet;

import io.icelift.SubTaskProcessor;
import io.icelift.config.MainTask;
import io.icelift.config.SubTaskParser;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Preflight;
import io.icelift.load.RunContext;
import io.icelift.preview.Subject;
import io.icelift.store.TaskRows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A task as a run would find it, were it and the sub-tasks that are asked for switched on.
 *
 * @param subjects in the order of a run
 * @param switchedOff the codes of what a run would leave out
 */
record PreparedTask(
    ParsedTask parsed,
    RunContext run,
    Preflight preflight,
    List<Subject> subjects,
    List<String> switchedOff) {

  static PreparedTask of(
      TaskRows rows,
      RunRequest request,
      RunContext run,
      Engine engine,
      ProcessorRegistry registry) {
    MainTask main = MainTask.parse(rows.main().switchedOn()).orElseThrow();
    ParsedTask task = new ParsedTask(rows, main, engine);
    for (String code : request.subCodes()) {
      if (!task.has(code)) {
        throw new IceliftException(Fault.USAGE, "'" + code + "': " + task.noSuchSubTask(code));
      }
    }
    Assignment assignment = Assignment.fresh(request);
    List<SubTaskParser.Parsed> askedFor =
        request.subCodes().isEmpty() ? List.of() : assignment.select(task.switchedOff().toList());
    List<SubTaskParser.Parsed> enabled =
        Stream.concat(task.enabled().stream(), askedFor.stream()).toList();
    Preparation prepared =
        Preparation.of(task, enabled, assignment.select(enabled), run, engine, registry);
    return new PreparedTask(
        task,
        run,
        prepared.preflight(),
        subjects(prepared, registry),
        Stream.concat(
                MainTask.parse(rows.main()).isEmpty() ? Stream.of(main.code()) : Stream.empty(),
                askedFor.stream().map(row -> row.config().subCode()))
            .toList());
  }

  private static List<Subject> subjects(Preparation prepared, ProcessorRegistry registry) {
    List<Subject> subjects = new ArrayList<>();
    for (Node node : Ordering.of(prepared.subTasks())) {
      SubTask sub = node.task();
      if (sub != null) {
        SubTaskProcessor processor = sub.processor();
        boolean callable =
            sub.problems().isEmpty()
                && processor != null
                && (registry.isBuiltIn(sub.config()) || processor.supportsPreview());
        subjects.add(
            new Subject(
                subjects.size() + 1,
                sub.config(),
                callable ? processor : null,
                sub.problems(),
                node.needs().stream()
                    .flatMap(need -> need.task() == null ? need.needs().stream() : Stream.of(need))
                    .map(Node::name)
                    .distinct()
                    .toList(),
                Stream.concat(sub.reads().stream(), sub.consulted().stream()).collect(toSet()),
                sub.writes()));
      }
    }
    return subjects;
  }
}
