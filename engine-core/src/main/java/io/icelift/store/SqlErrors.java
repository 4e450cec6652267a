package io.icelift.store;

import io.icelift.error.Causes;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the driver's error out of the exceptions that wrap it. */
public final class SqlErrors {
  // H2's "closed" and "in use": the process that served the embedded database is exiting.
  private static final Set<String> H2_CLOSED = Set.of("90098", "90121", "90007", "90020");

  private SqlErrors() {}

  /** The first line of the innermost driver message. */
  public static String describe(Throwable failure) {
    Throwable cause =
        driverErrors(failure)
            .<Throwable>map(it -> it)
            .reduce((outer, inner) -> inner)
            .orElse(failure);
    return String.valueOf(cause.getMessage())
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst("; SQL statement:$", "");
  }

  static boolean isDuplicateKey(Throwable failure) {
    return driverErrors(failure)
        .anyMatch(e -> e.getErrorCode() == 1062 || "23505".equals(e.getSQLState()));
  }

  static boolean isRefusedLogin(Throwable failure) {
    return driverErrors(failure).anyMatch(e -> state(e).startsWith("28"));
  }

  /** MySQL tells that a database is missing only to those who could have used it. */
  static boolean isRefusedDatabase(Throwable failure) {
    return driverErrors(failure)
        .anyMatch(e -> e.getErrorCode() == 1044 || e.getErrorCode() == 1049);
  }

  public static boolean isMissingTableOrColumn(Throwable failure) {
    return driverErrors(failure).anyMatch(e -> state(e).startsWith("42S"));
  }

  /** A broken connection or a deadlock; not the pool's giving up, which has waited already. */
  static boolean isWorthRetrying(Throwable failure) {
    return driverErrors(failure)
        .findFirst()
        .filter(e -> !(e instanceof SQLTransientConnectionException))
        .filter(
            e ->
                e instanceof SQLRecoverableException
                    || e instanceof SQLNonTransientConnectionException
                    || state(e).startsWith("08")
                    || state(e).startsWith("40")
                    || H2_CLOSED.contains(state(e)))
        .isPresent();
  }

  private static String state(SQLException error) {
    return String.valueOf(error.getSQLState());
  }

  private static Stream<SQLException> driverErrors(Throwable failure) {
    List<SQLException> errors = new ArrayList<>();
    for (Throwable cause : Causes.chain(failure)) {
      if (cause instanceof SQLException error) {
        errors.add(error);
      }
    }
    return errors.stream();
  }
}
