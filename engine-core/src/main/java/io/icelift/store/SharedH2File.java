package io.icelift.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.icelift.settings.Settings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An H2 file that the first process to open it serves to the others. H2 settles who that is by a
 * timed protocol, which stalls for seconds or fails when processes start together, so they take
 * turns.
 */
record SharedH2File(Path turnstile) {
  private static final Pattern URL =
      Pattern.compile("(?i)jdbc:h2:file:([^;~][^;]*);(?:.*;)?AUTO_SERVER=TRUE.*");
  private static final int MOST_ATTEMPTS = 3;
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  interface Opener {
    Connection open() throws SQLException;
  }

  static Optional<SharedH2File> of(String url) {
    Matcher file = URL.matcher(url);
    return file.matches()
        ? Optional.of(new SharedH2File(Path.of(file.group(1) + ".turn").toAbsolutePath()))
        : Optional.empty();
  }

  Connection open(Opener opener) throws SQLException {
    // A file lock belongs to the whole process, so its threads need another.
    synchronized (SharedH2File.class) {
      try {
        prepare(requireNonNull(turnstile.getParent()));
        try (FileChannel channel = FileChannel.open(turnstile, CREATE, WRITE);
            FileLock unused = channel.lock()) {
          return retrying(opener);
        }
      } catch (IOException e) {
        throw new SQLException("cannot write beside the database: " + e, e);
      }
    }
  }

  /**
   * Closes a directory of Icelift's own to other users. The database holds passwords, and its lock
   * file the key to its port.
   */
  private static void prepare(Path directory) throws IOException {
    boolean own = directory.endsWith(Settings.EMBEDDED_DIRECTORY) || Files.notExists(directory);
    PosixFileAttributeView view =
        Files.getFileAttributeView(
            Files.createDirectories(directory), PosixFileAttributeView.class);
    if (own && view != null && !view.readAttributes().permissions().equals(OWNER_ONLY)) {
      view.setPermissions(OWNER_ONLY);
    }
  }

  /** The serving process may be exiting just now. */
  private static Connection retrying(Opener opener) throws SQLException {
    for (int attempt = 1; ; attempt++) {
      try {
        return opener.open();
      } catch (SQLException e) {
        if (attempt == MOST_ATTEMPTS || !SqlErrors.isWorthRetrying(e)) {
          throw e;
        }
      }
    }
  }
}
