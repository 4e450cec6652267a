package io.icelift.server.launch;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where Icelift's own files are.
 *
 * @param command {@code bin/icelift}
 * @param drivers the JDBC drivers that lie beside the app jar rather than in it
 */
record Installation(Path command, Path appJar, List<Path> drivers) {
  static Installation ofThisProcess() {
    List<Path> drivers =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> entry.matches(".*/(lib/drivers/|mysql-connector-j)[^/]*\\.jar"))
            .map(entry -> Path.of(entry).toAbsolutePath())
            .toList();
    try {
      return new Installation(
          Path.of(System.getProperty("icelift.command", "bin/icelift")).toAbsolutePath(),
          Path.of(Installation.class.getProtectionDomain().getCodeSource().getLocation().toURI()),
          drivers);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
