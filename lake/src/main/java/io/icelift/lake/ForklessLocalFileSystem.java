package io.icelift.lake;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system, which without its native library starts a {@code chmod} process for
 * every file and folder that it creates. That costs a small load more than its rows do.
 */
public final class ForklessLocalFileSystem extends LocalFileSystem {
  public ForklessLocalFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public void setPermission(Path path, FsPermission permission) throws IOException {
            java.nio.file.Path file = pathToFile(path).toPath();
            // Java cannot keep a folder's setgid bit, which chmod does; most need no change at all.
            if (permission.getStickyBit()
                || !file.getFileSystem().supportedFileAttributeViews().contains("posix")
                || !Files.getPosixFilePermissions(file)
                    .equals(PosixFilePermissions.fromString(permission.toString()))) {
              super.setPermission(path, permission);
            }
          }
        });
  }
}
