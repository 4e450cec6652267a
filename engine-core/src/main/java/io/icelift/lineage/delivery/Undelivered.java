package io.icelift.lineage.delivery;

import io.icelift.error.Causes;
import io.icelift.error.Excerpts;
import io.icelift.error.Secrets;
import java.util.Set;

/** Why a message did not get through. */
public final class Undelivered extends Exception {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_REASON = 500;
  private static final Set<Integer> BAD_MESSAGE = Set.of(400, 409, 413, 422);

  /** What is at fault, which decides whether later messages are worth trying. */
  enum Blame {
    RECEIVER,
    MESSAGE,
    EITHER
  }

  private final Blame blame;

  private Undelivered(Blame blame, String reason) {
    super(brief(reason));
    this.blame = blame;
  }

  /** The receiver cannot take this message, though it may take others. */
  public static Undelivered refused(String reason) {
    return new Undelivered(Blame.MESSAGE, reason);
  }

  public static Undelivered unreachable(Throwable failure) {
    return new Undelivered(Blame.RECEIVER, Causes.describe(failure, Throwable::toString));
  }

  public static Undelivered ofHttp(int status, String answer) {
    Blame blame = BAD_MESSAGE.contains(status) ? Blame.MESSAGE : Blame.RECEIVER;
    return new Undelivered(status == 500 ? Blame.EITHER : blame, "HTTP " + status + " " + answer);
  }

  Blame blame() {
    return blame;
  }

  private static String brief(String reason) {
    String line = Secrets.redact(reason).replaceAll("\\s+", " ").strip();
    return Excerpts.cut(line, LONGEST_REASON);
  }
}
