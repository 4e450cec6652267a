package io.icelift.lake;

import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;

/** Words the failures of catalogs and file systems, and tells the passing ones. */
public final class LakeFailures {

  private LakeFailures() {}

  /** Runs a step, which is named so that it reads after "Cannot". */
  public static <T> T during(String step, Supplier<T> action) {
    try {
      return action.get();
    } catch (RuntimeException e) {
      throw of(step, e);
    }
  }

  /** The failure as users see it. One that was already worded for them is given back as it is. */
  public static IceliftException of(String step, Throwable failure) {
    List<Throwable> chain = Causes.chain(failure);
    for (Throwable link : chain) {
      if (link instanceof IceliftException expected) {
        return expected;
      }
    }
    Throwable root = Causes.root(failure);
    Fault fault = Fault.EXTERNAL;
    if (chain.stream().anyMatch(LakeFailures::isPassing)) {
      fault = Fault.PASSING;
    } else if (root instanceof NullPointerException || root instanceof ClassCastException) {
      fault = Fault.INTERNAL;
    }
    return new IceliftException(
        fault,
        "Cannot " + step + ": " + Causes.describe(failure, LakeFailures::firstLine) + remedy(root),
        failure);
  }

  /** Hadoop's local file system says no more than this of a directory that it may not create. */
  private static String remedy(Throwable root) {
    return firstLine(root).startsWith("Mkdirs failed")
        ? ". Let this user write there, or change the catalog's warehouse in the settings."
        : "";
  }

  private static boolean isPassing(Throwable failure) {
    return failure instanceof SocketException
        || failure instanceof SocketTimeoutException
        || failure instanceof SQLTransientException
        || failure instanceof SQLRecoverableException
        || failure instanceof CommitFailedException
        || failure instanceof ServiceFailureException
        || failure instanceof ServiceUnavailableException
        || (failure instanceof SQLException sql
            && String.valueOf(sql.getSQLState()).startsWith("08"));
  }

  private static String firstLine(Throwable failure) {
    String message = failure.getMessage();
    return message == null ? failure.toString() : message.lines().findFirst().orElse(message);
  }
}
