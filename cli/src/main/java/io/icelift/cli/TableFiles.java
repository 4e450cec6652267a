package io.icelift.cli;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.declared.TableFile;
import io.icelift.settings.SettingsFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the table files that a command line names. */
final class TableFiles {
  static final String HELP =
      "A directory stands for its .yaml and .yml files at any depth, but hidden ones and icelift.yaml.";

  private TableFiles() {}

  static List<TableFile> read(List<Path> paths) {
    Map<Path, TableFile> files = new LinkedHashMap<>();
    int room = TableFile.MOST_BYTES;
    for (Path path : paths) {
      try {
        for (Path file : Files.isDirectory(path) ? within(path) : List.of(path)) {
          Path key = file.toAbsolutePath().normalize();
          if (!files.containsKey(key)) {
            byte[] bytes = readAtMost(file, room);
            room -= bytes.length;
            files.put(key, TableFile.decode(file.toString(), bytes));
          }
        }
      } catch (NoSuchFileException e) {
        throw new IceliftException(
            Fault.USAGE, "There is no file " + e.getFile() + ". Check the path.", e);
      } catch (IOException | UncheckedIOException e) {
        throw new IceliftException(
            Fault.USAGE,
            "Cannot read " + path + " (" + e + "). Check the path and its permissions.",
            e);
      }
    }
    return List.copyOf(files.values());
  }

  private static byte[] readAtMost(Path file, int most) throws IOException {
    try (InputStream stream = Files.newInputStream(file)) {
      byte[] bytes = stream.readNBytes(most + 1);
      if (bytes.length > most) {
        throw new IceliftException(
            Fault.USAGE,
            "With "
                + file
                + " the files are larger than "
                + (TableFile.MOST_BYTES >> 20)
                + " MiB. Name fewer at once.");
      }
      return bytes;
    }
  }

  private static List<Path> within(Path directory) throws IOException {
    try (Stream<Path> all = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files =
          all.filter(file -> !Files.isDirectory(file) && !file.endsWith(SettingsFile.NAME))
              .filter(
                  file ->
                      directory
                          .relativize(file)
                          .toString()
                          .matches("(?is)(?!(?:.*/)?\\.).*\\.ya?ml"))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new IceliftException(
            Fault.USAGE,
            directory + " has no .yaml or .yml file. Name the directory with the table files.");
      }
      return files;
    }
  }
}
