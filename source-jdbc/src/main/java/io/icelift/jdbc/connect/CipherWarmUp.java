package io.icelift.jdbc.connect;

import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The JVM uses the processor's instructions for TLS's cipher only in methods that have been called
 * some thousand times. A stream calls them once per 16 kB, so its first few hundred megabytes would
 * be decrypted many times slower.
 */
public final class CipherWarmUp {
  private static final int ROUNDS = 30;
  private static final int CALLS = 10_000;
  private static final int PAUSE_MILLIS = 20;
  private static final int BLOCK_BYTES = 16;
  private static final AtomicBoolean DONE = new AtomicBoolean();

  private CipherWarmUp() {}

  /** Encrypts zeros in the background, and drops them. Worth its 40 ms only before a large read. */
  public static void once() {
    if (DONE.getAndSet(true)) {
      return;
    }
    Thread thread = new Thread(CipherWarmUp::encrypt, "icelift-cipher-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private static void encrypt() {
    byte[] zeros = new byte[BLOCK_BYTES];
    byte[] dropped = new byte[2 * BLOCK_BYTES];
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE, new SecretKeySpec(zeros, "AES"), new GCMParameterSpec(128, zeros));
      // In rounds, as a busy compiler passes over a method whose calls have stopped.
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < CALLS; i++) {
          cipher.update(zeros, 0, BLOCK_BYTES, dropped);
        }
        Thread.sleep(PAUSE_MILLIS);
      }
    } catch (GeneralSecurityException | InterruptedException e) {
      // A provider that refuses this only makes the load slower.
    }
  }
}
