package io.icelift.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a lease.
 *
 * @param pidScope equal only for processes that see each other's ids: the same host, boot,
 *     container and user. Null where the system does not tell.
 */
public record ThisProcess(String host, long pid, @Nullable String pidScope) {
  static final ThisProcess INSTANCE = identify();

  boolean knowsToBeDead(@Nullable String scope, long otherPid) {
    return pidScope != null && pidScope.equals(scope) && ProcessHandle.of(otherPid).isEmpty();
  }

  // From /proc, because asking the resolver for the host's name can take seconds.
  private static ThisProcess identify() {
    long pid = ProcessHandle.current().pid();
    try {
      String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      Path namespace = Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
      return new ThisProcess(host, pid, String.join(" ", host, boot, namespace.toString(), user()));
    } catch (IOException e) {
      return new ThisProcess(
          requireNonNullElse(System.getenv("HOSTNAME"), "an unnamed host"), pid, null);
    }
  }

  public static String user() {
    return System.getProperty("user.name");
  }
}
