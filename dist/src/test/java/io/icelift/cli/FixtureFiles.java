package io.icelift.cli;

import static java.util.stream.Collectors.joining;

import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import io.icelift.testkit.ScratchDatabase;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A {@link StoredSite} on disk: dumps of its two databases, and an archive of its files. */
final class FixtureFiles {
  private FixtureFiles() {}

  static void save(StoredSite site, Path fixture) throws IOException {
    Files.createDirectories(fixture);
    Files.writeString(fixture.resolve("source.sql"), dump(site.source));
    Files.writeString(fixture.resolve("config.sql"), dump(site.config));
    try (FileSystem zip =
        FileSystems.newFileSystem(fixture.resolve("files.zip"), Map.of("create", true))) {
      copy(site.files, zip.getPath("/"));
    }
  }

  static void restore(Path fixture, StoredSite site) throws IOException {
    execute(fixture.resolve("source.sql"), site.source);
    execute(fixture.resolve("config.sql"), site.config);
    try (FileSystem zip = FileSystems.newFileSystem(fixture.resolve("files.zip"))) {
      copy(zip.getPath("/"), site.files);
    }
  }

  private static void execute(Path dump, ScratchDatabase database) throws IOException {
    database.execute(
        SqlScripts.statements(Files.readString(dump), SqlSyntax.MYSQL).toArray(String[]::new));
  }

  private static String dump(ScratchDatabase database) {
    StringBuilder dump = new StringBuilder();
    for (String table : database.query("SHOW TABLES")) {
      String creation = database.query("SHOW CREATE TABLE " + table).get(0);
      dump.append(creation.substring(table.length() + 1)).append(";\n");
      String cells =
          database.query("SHOW COLUMNS FROM " + table).stream()
              .map(column -> "QUOTE(`" + column.substring(0, column.indexOf('|')) + "`)")
              .collect(joining(", "));
      for (String row : database.query("SELECT CONCAT_WS(', ', " + cells + ") FROM " + table)) {
        dump.append("INSERT INTO %s VALUES (%s);\n".formatted(table, row));
      }
    }
    return dump.toString();
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> all = Files.walk(from)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        // Checksums belong to Hadoop's local file system, and not to the lake.
        if (!file.toString().endsWith(".crc")) {
          Path copy = to.resolve(from.relativize(file).toString());
          Files.createDirectories(copy.getParent());
          Files.copy(file, copy);
        }
      }
    }
  }
}
