package io.icelift.cli.output;

import io.icelift.check.CheckResult;
import io.icelift.check.Words;
import io.icelift.preview.Trial;

/** A trial as text: for each load its rows, and then its checks. */
public final class TrialReport {
  private TrialReport() {}

  public static void print(Trial trial, Console console) {
    for (Trial.Load load : trial.loads()) {
      PlanReport heading = new PlanReport();
      heading.add(load.plan());
      load.caveats().forEach(caveat -> heading.field("caveat", caveat));
      console.print(trial.subCode() + "\n" + heading + "\n");
      new QueryResult(load.rows().columns(), load.rows().rows().iterator()).printTable(console);
      console.print("");
      load.checks().forEach(check -> console.print(line(check)));
      console.print(
          "Sampled %s, and showed %s. Nothing was written."
              .formatted(Words.rows(load.sampled()), Words.number(load.rows().rows().size())));
    }
  }

  private static String line(CheckResult check) {
    String verdict = Text.of(check.verdict()).replace('_', ' ');
    return new CheckResult(
            check.check(),
            check.verdict(),
            verdict + (check.finding().isEmpty() ? "." : ": " + check.finding()),
            check.sample())
        .toString();
  }
}
