package io.icelift.server.watch;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.HadoopSettings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files of a watched directory. A file system that fails or keeps silent is a {@link
 * Fault#EXTERNAL}; a file that is unfit to be read is a {@link Fault#USAGE}.
 */
final class RootFiles {
  private static final Logger LOG = LoggerFactory.getLogger(RootFiles.class);
  private static final int MOST_BYTES = 3 << 20;
  private static final long QUIET_MILLIS = 1000;

  private interface Visit<T> {
    T on(FileSystem files) throws IOException, InterruptedException;
  }

  private final String directory;
  private final Configuration hadoop;
  private final Duration timeout;
  private final Cancellation stop;

  RootFiles(String directory, Map<String, String> sparkConf, Duration timeout, Cancellation stop) {
    this.directory = directory;
    this.timeout = timeout;
    this.stop = stop;
    this.hadoop = HadoopSettings.of(sparkConf);
    // The next scan is the retry. By default, the client goes on for 15 minutes.
    hadoop.setInt("ipc.client.connect.max.retries", 0);
    hadoop.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    hadoop.setLong("ipc.client.rpc-timeout.ms", Math.min(timeout.toMillis(), Integer.MAX_VALUE));
  }

  String directory() {
    return directory;
  }

  String nameOf(String file) {
    return directory + "/" + file;
  }

  boolean exists() {
    return visit(files -> status(files, new Path(directory)).isPresent());
  }

  /** Modification time and size; empty if there is no such file. */
  Optional<String> stamp(String file) {
    return visit(files -> status(files, new Path(nameOf(file))).map(RootFiles::stamp));
  }

  YamlFile read(String file) {
    return visit(files -> read(files, file));
  }

  /** The file as it is, or if it is missing, as it has now been written. */
  YamlFile readOrCreate(String file, byte[] content) {
    return visit(
        files -> {
          Path path = new Path(nameOf(file));
          if (files.exists(path)) {
            return read(files, file);
          }
          try {
            return create(files, path, content)
                ? new YamlFile(nameOf(file), content)
                : read(files, file);
          } catch (IOException e) {
            LOG.warn("Cannot write {}, so its defaults apply: {}", path, firstLine(e));
            return new YamlFile(nameOf(file), content);
          }
        });
  }

  /** By a rename, so that nobody sees half of it. False if somebody else was first. */
  private static boolean create(FileSystem files, Path path, byte[] content) throws IOException {
    Path draft = new Path(path.getParent(), "." + UUID.randomUUID() + ".tmp");
    OutputStream stream = files.create(draft, /* overwrite= */ false);
    try {
      try (stream) {
        stream.write(content);
      }
      boolean created = !files.exists(path) && files.rename(draft, path);
      if (created) {
        LOG.info("Wrote {} from its template.", path);
      }
      return created;
    } finally {
      files.delete(draft, /* recursive= */ false);
    }
  }

  private YamlFile read(FileSystem files, String file) throws IOException, InterruptedException {
    Path path = new Path(nameOf(file));
    FileStatus before = files.getFileStatus(path);
    if (before.isDirectory() || before.getLen() > MOST_BYTES) {
      throw new IceliftException(
          Fault.USAGE, nameOf(file) + " is not a file of at most 3 MB. Replace it with one.");
    }
    if (files instanceof DistributedFileSystem hdfs) {
      if (!hdfs.isFileClosed(path)) {
        throw beingWritten(file);
      }
    } else {
      // Only HDFS tells whether a writer has finished; elsewhere, a pause has to stand for that.
      long age = System.currentTimeMillis() - before.getModificationTime();
      Thread.sleep(Math.max(0, QUIET_MILLIS - Math.max(0, age)));
    }
    byte[] content;
    try (InputStream stream = files.open(path)) {
      content = stream.readNBytes(MOST_BYTES + 1);
    }
    if (content.length != before.getLen()
        || !stamp(files.getFileStatus(path)).equals(stamp(before))) {
      throw beingWritten(file);
    }
    return new YamlFile(nameOf(file), content);
  }

  private IceliftException beingWritten(String file) {
    return new IceliftException(
        Fault.USAGE,
        nameOf(file) + " is still being written. Write it under another name, then rename it.");
  }

  private static Optional<FileStatus> status(FileSystem files, Path path) throws IOException {
    try {
      return Optional.of(files.getFileStatus(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  private static String stamp(FileStatus status) {
    return status.getModificationTime() + " " + status.getLen();
  }

  /** On a thread that can be left behind, and a client that looks its host up afresh. */
  private <T> T visit(Visit<T> visit) {
    FutureTask<T> task =
        new FutureTask<>(
            () -> {
              try (FileSystem files = FileSystem.newInstance(new Path(directory).toUri(), hadoop)) {
                // Hadoop's local checksums would go stale at the first edit.
                return visit.on(files instanceof LocalFileSystem local ? local.getRaw() : files);
              }
            });
    Threads.start("icelift-watch-files", task);
    try (Cancellation.Registration unused = stop.onCancel(() -> task.cancel(true))) {
      return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IceliftException unfit) {
        throw unfit;
      }
      throw unreachable(firstLine(e.getCause() == null ? e : e.getCause()), e);
    } catch (TimeoutException e) {
      throw unreachable("no answer within watch.scan_timeout", e);
    } catch (CancellationException e) {
      throw new IceliftException(Fault.CANCELLED, stop.reason().orElse("Stopped."), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IceliftException(Fault.CANCELLED, "Interrupted.", e);
    } finally {
      task.cancel(true);
    }
  }

  private IceliftException unreachable(String why, Exception cause) {
    return new IceliftException(
        Fault.EXTERNAL,
        "Cannot read %s (%s), so this scan is skipped. Check that the file system is up, and that this user may read there."
            .formatted(directory, why),
        cause);
  }

  private static String firstLine(Throwable failure) {
    return failure.toString().replaceFirst("(?s)(\n|; For more details).*", "");
  }
}
