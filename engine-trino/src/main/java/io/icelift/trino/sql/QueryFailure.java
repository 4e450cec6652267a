package io.icelift.trino.sql;

import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query that Trino refused or could not finish. */
public final class QueryFailure extends IceliftException {
  private static final long serialVersionUID = 1L;

  private static final Pattern FAILED = Pattern.compile("(?s)Query failed \\(#(\\S+)\\): (.*)");
  private static final Pattern ABOUT_THE_SQL =
      Pattern.compile("line \\d+:\\d+: .*", Pattern.DOTALL);
  private static final Pattern LOST_CONNECTION =
      Pattern.compile(
          "(?i)communications link|I/O error|connection (attempt|refused|reset)|too many (connections|clients)");

  // Trino's StandardErrorCode.
  private static final int SYNTAX_ERROR = 1;
  private static final int PERMISSION_DENIED = 4;
  private static final Set<Integer> STOPPED = Set.of(2, 3, 38);
  private static final Set<Integer> BAD_VALUE = Set.of(7, 8, 9, 17, 19);
  private static final Set<Integer> NO_SUCH_TABLE = Set.of(5, 45, 46);
  private static final int INTERNAL_ERRORS = 0x1_0000;
  private static final int RESOURCE_ERRORS = 0x2_0000;

  private final int code;

  private QueryFailure(Fault fault, String message, int code, @Nullable Throwable cause) {
    super(fault, message, cause);
    this.code = code;
  }

  /** Whether a table or its schema does not exist. */
  public boolean isMissingTable() {
    return NO_SUCH_TABLE.contains(code);
  }

  public boolean isSyntaxError() {
    return code == SYNTAX_ERROR;
  }

  static IceliftException of(
      String doing, SQLException failure, String address, boolean hidesValues) {
    Matcher failed = FAILED.matcher(Session.words(failure));
    if (!failed.matches()) {
      String cause = Causes.describe(failure, Session::words);
      return new IceliftException(
          cause.contains("Authentication") ? Fault.EXTERNAL : Fault.PASSING,
          "Cannot %s: Trino at %s did not answer (%s). Check that it is up, and the setting trino."
              .formatted(doing, address, cause),
          failure);
    }
    int code = failure.getErrorCode();
    String said = failed.group(2);
    if (said.startsWith(Sql.OURS)) {
      return new QueryFailure(Fault.DATA, said.substring(Sql.OURS.length()), code, null);
    }
    boolean withheld =
        hidesValues && code != PERMISSION_DENIED && !ABOUT_THE_SQL.matcher(said).matches();
    // The causes are left out: they repeat the message, and may quote the SQL with its keys.
    return new QueryFailure(
        fault(code, said),
        "Cannot %s: %s (Trino query %s)."
            .formatted(
                doing,
                withheld ? "Trino's message may quote a masked value, so look it up there" : said,
                failed.group(1)),
        code,
        null);
  }

  private static Fault fault(int code, String said) {
    if (STOPPED.contains(code) || (code > INTERNAL_ERRORS && code < RESOURCE_ERRORS)) {
      return Fault.PASSING;
    }
    if (code >= INTERNAL_ERRORS) {
      return LOST_CONNECTION.matcher(said).find() ? Fault.PASSING : Fault.EXTERNAL;
    }
    return code == PERMISSION_DENIED
        ? Fault.EXTERNAL
        : BAD_VALUE.contains(code) ? Fault.DATA : Fault.CONFIG;
  }
}
