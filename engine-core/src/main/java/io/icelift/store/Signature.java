package io.icelift.store;

import io.icelift.config.Cells;
import io.icelift.error.Secrets;
import org.jspecify.annotations.Nullable;

/** Who makes a config version, and why. */
public record Signature(String author, @Nullable String reason) {
  private static final int LONGEST_AUTHOR = 255;

  public Signature {
    author = author.substring(0, Math.min(author.length(), LONGEST_AUTHOR));
    reason = reason == null ? null : Cells.text(Secrets.redact(reason));
  }

  /** With what was done in front of the author's own words. */
  public Signature after(String action) {
    return new Signature(author, reason == null ? action : action + ": " + reason);
  }
}
