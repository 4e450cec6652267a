package io.icelift.lake.merge;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of incoming keys, alone and together with incr_field. It never rules out a target row
 * that matters, so a collision costs only a needless comparison.
 */
public final class Sieve implements Serializable {
  private static final long serialVersionUID = 1L;

  // Open addressing. Stored hashes are made odd, so that zero marks a free slot.
  private final long @Nullable [] slots;

  /** Takes null to let every row through. */
  Sieve(long @Nullable [] hashes) {
    if (hashes == null) {
      slots = null;
      return;
    }
    slots = new long[Integer.highestOneBit(hashes.length + hashes.length / 2 + 1) << 1];
    for (long hash : hashes) {
      slots[slotOf(slots, hash | 1)] = hash | 1;
    }
  }

  /** Whether it tells rows apart at all. */
  public boolean isSelective() {
    return slots != null;
  }

  boolean mayHave(long hash) {
    return slots == null || slots[slotOf(slots, hash | 1)] != 0;
  }

  private static int slotOf(long[] slots, long hash) {
    int mask = slots.length - 1;
    int slot = (int) (hash >>> 1) & mask;
    while (slots[slot] != 0 && slots[slot] != hash) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
