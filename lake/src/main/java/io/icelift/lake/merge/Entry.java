package io.icelift.lake.merge;

import io.icelift.lake.row.Bytes;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One row's part in a merge, packed: its kind, its key, and a payload that depends on the kind.
 * Entries are equal if their keys are, byte for byte, so NULL equals NULL and 'a' is not 'A'.
 */
final class Entry {
  private static final int KEY_START = 1 + Integer.BYTES;
  private static final Kind[] KINDS = Kind.values();

  enum Kind {
    /** An incoming row. The payload is all of it. */
    ROW,
    /** A source row that the SQL leaves out. The payload is a row with just key and version. */
    LEFT_OUT,
    /** A key that the source still has. */
    PRESENT,
    /** A row of the target. The payload is a {@link TargetRow}. */
    TARGET
  }

  private final byte[] bytes;
  private final int start;
  private final int end;
  private final int keyEnd;
  private final long keyHash;

  Entry(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.keyEnd = start + KEY_START + ByteBuffer.wrap(bytes).getInt(start + 1);
    this.keyHash = Bytes.hash(bytes, start + KEY_START, keyEnd);
  }

  /** Starts an entry, to which the payload is then added. */
  @SuppressWarnings("EnumOrdinal") // Entries never outlive the load that packed them.
  static Bytes begin(Bytes out, Kind kind, Bytes key) {
    return out.clear().putByte(kind.ordinal()).putInt(key.size()).put(key);
  }

  /** A view that is valid until the bytes are reused. */
  static Entry of(Bytes packed) {
    return new Entry(packed.array(), 0, packed.size());
  }

  static byte[] digest(byte[] bytes, int from, int to, MessageDigest digest) {
    digest.update(bytes, from, to - from);
    return digest.digest();
  }

  static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  Kind kind() {
    return KINDS[bytes[start]];
  }

  long keyHash() {
    return keyHash;
  }

  ByteBuffer key() {
    return ByteBuffer.wrap(bytes, start + KEY_START, keyEnd - start - KEY_START);
  }

  ByteBuffer payload() {
    return ByteBuffer.wrap(bytes, keyEnd, end - keyEnd);
  }

  byte[] payloadDigest(MessageDigest digest) {
    return digest(bytes, keyEnd, end, digest);
  }

  void appendTo(Bytes block) {
    block.putInt(end - start).put(bytes, start, end - start);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Entry that
        && Arrays.equals(
            bytes, start + KEY_START, keyEnd, that.bytes, that.start + KEY_START, that.keyEnd);
  }

  @Override
  public int hashCode() {
    return (int) keyHash;
  }
}
