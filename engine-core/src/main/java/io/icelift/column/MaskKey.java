package io.icelift.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.error.Secrets;
import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secret of {@link Mask#HASH}. */
public record MaskKey(String secret) implements Serializable {
  /** Whoever guesses the key can try every phone number. */
  public static final int SHORTEST = 16;

  /** The {@link #id} is the start of this text's hash. */
  public static final String ID_TEXT = "icelift mask key";

  private static final String ALGORITHM = "HmacSHA256";
  private static final int ID_BYTES = 8;

  /** Tells one key from another, and gives away no more than any hashed value does. */
  public String id() {
    return HexFormat.of().formatHex(newMac().doFinal(ID_TEXT.getBytes(UTF_8)), 0, ID_BYTES);
  }

  Mac newMac() {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String toString() {
    return Secrets.MASK;
  }
}
