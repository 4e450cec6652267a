package io.icelift.lake.row;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing run of bytes that is filled again and again. Numbers are big-endian. */
public final class Bytes {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private byte[] array = new byte[64];
  private int size;

  /** A 64-bit hash that is the same in every JVM. */
  public static long hash(byte[] bytes, int from, int to) {
    long hash = (long) to - from;
    int i = from;
    for (; i + Long.BYTES <= to; i += Long.BYTES) {
      hash = mix(hash ^ (long) LONG.get(bytes, i));
    }
    long rest = 0;
    for (; i < to; i++) {
      rest = (rest << 8) | (bytes[i] & 0xFF);
    }
    return mix(mix(hash ^ rest));
  }

  public Bytes clear() {
    size = 0;
    return this;
  }

  public int size() {
    return size;
  }

  /** The array behind the bytes, which may be longer than {@link #size}. */
  public byte[] array() {
    return array;
  }

  /** Valid until the bytes are filled again. */
  public ByteBuffer view() {
    return ByteBuffer.wrap(array, 0, size);
  }

  public byte[] toArray() {
    return Arrays.copyOf(array, size);
  }

  public long hash() {
    return hash(array, 0, size);
  }

  public Bytes putByte(int value) {
    int at = grow(1);
    array[at] = (byte) value;
    return this;
  }

  public Bytes putInt(int value) {
    int at = grow(Integer.BYTES);
    INT.set(array, at, value);
    return this;
  }

  public Bytes putLong(long value) {
    int at = grow(Long.BYTES);
    LONG.set(array, at, value);
    return this;
  }

  public Bytes put(byte[] bytes, int offset, int length) {
    int at = grow(length);
    System.arraycopy(bytes, offset, array, at, length);
    return this;
  }

  public Bytes put(Bytes other) {
    return put(other.array, 0, other.size);
  }

  public Bytes put(ByteBuffer buffer) {
    int at = grow(buffer.remaining());
    buffer.get(buffer.position(), array, at, buffer.remaining());
    return this;
  }

  private int grow(int more) {
    int at = size;
    size = Math.addExact(size, more);
    if (size > array.length) {
      array = Arrays.copyOf(array, Math.max(size, array.length + (array.length >> 1)));
    }
    return at;
  }

  private static long mix(long value) {
    long product = value * GOLDEN_RATIO;
    return product ^ (product >>> 32);
  }
}
