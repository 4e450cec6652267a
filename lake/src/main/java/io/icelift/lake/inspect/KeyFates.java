package io.icelift.lake.inspect;

import java.io.Serializable;
import java.util.Arrays;

/**
 * Counts the target rows that an upsert would delete without a successor, from the hashes of keys.
 *
 * @param deletesAbsent whether rows go whose key is not in the source
 */
public record KeyFates(boolean deletesAbsent) implements Serializable {
  private static final int ROLE_BITS = 2;
  private static final long ROLE = (1 << ROLE_BITS) - 1;

  /** Where a key was seen. */
  public enum Role {
    TARGET(0),
    KEPT(1),
    LEFT_OUT(2),
    PRESENT(3);

    private final int code;

    Role(int code) {
      this.code = code;
    }

    /** The hash, with this role in its lowest bits. */
    public long mark(long hash) {
      return (hash & ~ROLE) | code;
    }
  }

  /** Takes marked hashes in order. */
  public long deleted(long[] sorted) {
    long deleted = 0;
    long[] seen = new long[1 << ROLE_BITS];
    for (int i = 0; i < sorted.length; i++) {
      seen[(int) (sorted[i] & ROLE)]++;
      if (i + 1 == sorted.length || sorted[i + 1] >> ROLE_BITS != sorted[i] >> ROLE_BITS) {
        boolean goes =
            seen[Role.LEFT_OUT.code] > 0 || (deletesAbsent && seen[Role.PRESENT.code] == 0);
        deleted += goes && seen[Role.KEPT.code] == 0 ? seen[Role.TARGET.code] : 0;
        Arrays.fill(seen, 0);
      }
    }
    return deleted;
  }
}
