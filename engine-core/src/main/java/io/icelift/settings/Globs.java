package io.icelift.settings;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Expands file name patterns. */
final class Globs {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private Globs() {}

  /** The regular files that match, sorted. Wildcards in {@code base} are taken as they stand. */
  static List<Path> files(Path base, String pattern) throws IOException {
    Matcher wildcard = WILDCARD.matcher(pattern);
    if (!wildcard.find()) {
      return Stream.of(base.resolve(pattern).normalize()).filter(Files::isRegularFile).toList();
    }
    int cut = pattern.lastIndexOf('/', wildcard.start()) + 1;
    Path directory = base.resolve(pattern.substring(0, cut)).normalize();
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    String glob = pattern.substring(cut);
    PathMatcher matcher = directory.getFileSystem().getPathMatcher("glob:" + glob);
    int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/").length;
    try (Stream<Path> paths = Files.walk(directory, depth, FileVisitOption.FOLLOW_LINKS)) {
      return paths
          .filter(path -> matcher.matches(directory.relativize(path)))
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    }
  }
}
