package io.icelift.lake.merge;

import io.icelift.lake.row.Bytes;
import java.nio.ByteBuffer;

/**
 * The payload of a target's entry.
 *
 * @param file the data file's number among those being matched
 * @param digest of all loaded columns; empty if no incoming row can equal this one
 * @param version the packed incr_field, if there is one
 */
record TargetRow(int file, long position, boolean inScope, byte[] digest, ByteBuffer version) {
  /** Writes all but the version, which follows. */
  static Bytes write(Bytes out, int file, long position, boolean inScope, byte[] digest) {
    return out.putInt(file)
        .putLong(position)
        .putByte(inScope ? 1 : 0)
        .putByte(digest.length)
        .put(digest, 0, digest.length);
  }

  static TargetRow read(ByteBuffer in) {
    int file = in.getInt();
    long position = in.getLong();
    boolean inScope = in.get() != 0;
    byte[] digest = new byte[in.get()];
    in.get(digest);
    return new TargetRow(file, position, inScope, digest, in);
  }
}
