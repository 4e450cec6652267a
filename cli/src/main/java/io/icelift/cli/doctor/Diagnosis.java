package io.icelift.cli.doctor;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;

/** All findings. It prints as text, and is the object that {@code --json} prints. */
public record Diagnosis(List<Finding> findings) {
  private static final String INDENT = " ".repeat(9);

  public Diagnosis {
    findings = List.copyOf(findings);
  }

  public long count(Finding.Status status) {
    return findings.stream().filter(finding -> finding.status() == status).count();
  }

  @Override
  public String toString() {
    return findings.stream().map(Diagnosis::lines).collect(joining("\n"))
        + "\n\nFailed: %d. Warnings: %d."
            .formatted(count(Finding.Status.FAILED), count(Finding.Status.WARNING));
  }

  private static String lines(Finding finding) {
    String status = finding.status().name();
    return "%-8s %s: %s"
            .formatted(
                finding.isFailure() ? status : status.toLowerCase(Locale.ROOT),
                finding.subject(),
                finding.message().replace("\n", "\n" + INDENT))
        + finding.fix().stream().map(line -> "\n" + INDENT + "  " + line).collect(joining());
  }
}
