package io.icelift.cli.doctor;

import java.util.List;

/**
 * What one check saw.
 *
 * @param message unless all is well, the cause and then the remedy
 * @param fix the statements or settings of the remedy, to be copied as they are
 */
public record Finding(Status status, String subject, String message, List<String> fix) {
  public Finding {
    fix = List.copyOf(fix);
  }

  public enum Status {
    OK,
    /** Runs go through, but with less than they could have. */
    WARNING,
    FAILED,
    /** Not tried, as it needs something that failed. */
    SKIPPED
  }

  public static Finding ok(String subject, String message) {
    return new Finding(Status.OK, subject, message, List.of());
  }

  public static Finding warning(String subject, String message) {
    return new Finding(Status.WARNING, subject, message, List.of());
  }

  public static Finding failed(String subject, String message) {
    return new Finding(Status.FAILED, subject, message, List.of());
  }

  public static Finding skipped(String subject, String message) {
    return new Finding(Status.SKIPPED, subject, message, List.of());
  }

  public Finding mendedBy(List<String> lines) {
    return new Finding(status, subject, message, lines);
  }

  public boolean isFailure() {
    return status == Status.FAILED;
  }
}
