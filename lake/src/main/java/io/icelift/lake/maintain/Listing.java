package io.icelift.lake.maintain;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Finds the files beneath a folder, but for links and hidden ones such as {@code _SUCCESS}. */
final class Listing {
  record Found(StoredFile file, long modifiedMillis) implements Serializable {}

  interface Wanted extends Predicate<String>, Serializable {}

  private Listing() {}

  static List<Found> of(FileIO io, String folder, Workers workers, Wanted wanted) {
    List<Found> found = new ArrayList<>();
    if (io instanceof HadoopFileIO hadoop) {
      Deque<String> pending = new ArrayDeque<>(List.of(folder));
      while (!pending.isEmpty() && workers.isLittle(pending.size() - 1)) {
        visit(hadoop, pending, wanted, found);
      }
      workers
          .inBatches(List.copyOf(pending), unused -> 0, folders -> walk(hadoop, folders, wanted))
          .forEach(found::addAll);
    } else if (io instanceof SupportsPrefixOperations store) {
      String prefix = folder.endsWith("/") ? folder : folder + "/";
      int depth = prefix.split("/").length;
      store
          .listPrefix(prefix)
          .forEach(
              file -> {
                if (Stream.of(file.location().split("/")).skip(depth).noneMatch(Listing::isHidden)
                    && wanted.test(file.location())) {
                  found.add(
                      new Found(
                          new StoredFile(file.location(), file.size()), file.createdAtMillis()));
                }
              });
    } else {
      throw new IceliftException(
          Fault.CONFIG,
          "Cannot look for orphan files in "
              + folder
              + ": "
              + io.getClass().getName()
              + " cannot list files. Set the option orphan_age: never.");
    }
    return found;
  }

  private static List<Found> walk(HadoopFileIO io, List<String> folders, Wanted wanted) {
    List<Found> found = new ArrayList<>();
    Deque<String> pending = new ArrayDeque<>(folders);
    while (!pending.isEmpty()) {
      visit(io, pending, wanted, found);
    }
    return found;
  }

  /** Hadoop's recursive listing fetches every file's blocks, and locally forks for its owner. */
  private static void visit(
      HadoopFileIO io, Deque<String> pending, Wanted wanted, List<Found> found) {
    Path folder = new Path(pending.remove());
    try {
      for (FileStatus entry :
          folder
              .getFileSystem(io.getConf())
              .listStatus(folder, path -> !isHidden(path.getName()))) {
        String location = entry.getPath().toString();
        if (isLink(entry.getPath())) {
          continue;
        }
        if (entry.isDirectory()) {
          pending.add(location);
        } else if (wanted.test(location)) {
          found.add(
              new Found(new StoredFile(location, entry.getLen()), entry.getModificationTime()));
        }
      }
    } catch (FileNotFoundException removedMeanwhile) {
      // It holds nothing, then.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a link leads to need not be the table's. Hadoop's local listing does not tell links. */
  private static boolean isLink(Path path) {
    URI uri = path.toUri();
    return "file".equals(uri.getScheme()) && Files.isSymbolicLink(Paths.get(uri.getPath()));
  }

  /** A partition's folder is not, whatever its column is called. */
  private static boolean isHidden(String name) {
    return (name.startsWith("_") && !name.contains("=")) || name.startsWith(".");
  }
}
