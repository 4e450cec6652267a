package io.icelift.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Mac;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Masks the values of one column, on one thread. It works on UTF-8, as the readers give it. */
public final class Masker {
  private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(UTF_8);
  private static final int EMAIL_STARS = 3;

  private final Mask mask;
  private final boolean takesDays;
  private final List<Mask.Shown> shown;
  private final @Nullable Mac mac;
  private final Utf8 masked = new Utf8();

  /** Takes a type that the mask {@linkplain Mask#accepts accepts}, and a key for a hash. */
  public Masker(Mask mask, Type type, @Nullable MaskKey key) {
    this.mask = mask;
    this.takesDays = type.typeId() == Type.TypeID.DATE;
    this.shown = mask.shown();
    this.mac = mask == Mask.HASH ? requireNonNull(key).newMac() : null;
  }

  /** Takes a value as a {@link RowCursor} gives it. The result is valid until the next call. */
  public @Nullable CharSequence apply(@Nullable Object value) {
    if (value == null || !mask.givesText()) {
      return null;
    }
    if (value instanceof Utf8 text) {
      return apply(text.getBytes(), text.getByteLength());
    }
    byte[] bytes =
        value instanceof ByteBuffer binary
            ? ByteBuffers.toByteArray(binary)
            : text(value).getBytes(UTF_8);
    return apply(bytes, bytes.length);
  }

  private String text(Object value) {
    if (takesDays) {
      return LocalDate.ofEpochDay((Integer) value).toString();
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  private Utf8 apply(byte[] text, int length) {
    if (mac != null) {
      mac.update(text, 0, length);
      return hexadecimal(mac.doFinal());
    }
    return mask == Mask.EMAIL ? email(text, length) : ends(text, length);
  }

  private Utf8 hexadecimal(byte[] digest) {
    byte[] out = masked.setByteLength(2 * digest.length).getBytes();
    for (int i = 0; i < digest.length; i++) {
      out[2 * i] = HEX_DIGITS[(digest[i] >> 4) & 0xF];
      out[2 * i + 1] = HEX_DIGITS[digest[i] & 0xF];
    }
    return masked;
  }

  private Utf8 ends(byte[] text, int length) {
    int characters = characters(text, length);
    int rule = 0;
    while (characters < shown.get(rule).leastLength()) {
      rule++;
    }
    int head = shown.get(rule).head();
    int tail = shown.get(rule).tail();
    return starred(
        text,
        offsetOf(head, text, length),
        characters - head - tail,
        offsetOf(characters - tail, text, length),
        length);
  }

  private Utf8 email(byte[] text, int length) {
    int at = length - 1;
    while (at >= 0 && fitsDomain(text[at])) {
      at--;
    }
    if (at < 0 || at == length - 1 || text[at] != '@') {
      return starred(text, 0, length == 0 ? 0 : EMAIL_STARS, length, length);
    }
    int initial = characters(text, at) >= Mask.EMAIL_SHORTEST_WITH_INITIAL ? 1 : 0;
    return starred(text, offsetOf(initial, text, length), EMAIL_STARS, at, length);
  }

  /** The text with stars in place of its bytes from one offset to another. */
  private Utf8 starred(byte[] text, int from, int stars, int to, int length) {
    byte[] out = masked.setByteLength(from + stars + length - to).getBytes();
    System.arraycopy(text, 0, out, 0, from);
    Arrays.fill(out, from, from + stars, (byte) '*');
    System.arraycopy(text, to, out, from + stars, length - to);
    return masked;
  }

  private static int characters(byte[] text, int length) {
    int count = 0;
    for (int i = 0; i < length; i++) {
      count += startsCharacter(text[i]) ? 1 : 0;
    }
    return count;
  }

  private static int offsetOf(int character, byte[] text, int length) {
    for (int i = 0, seen = 0; i < length; i++) {
      if (startsCharacter(text[i]) && seen++ == character) {
        return i;
      }
    }
    return character == 0 ? 0 : length;
  }

  private static boolean startsCharacter(byte b) {
    return (b & 0xC0) != 0x80;
  }

  private static boolean fitsDomain(byte b) {
    return b > 0 && (Character.isLetterOrDigit((char) b) || b == '.' || b == '-');
  }
}
