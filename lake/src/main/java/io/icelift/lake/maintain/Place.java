package io.icelift.lake.maintain;

import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A location, spelt so that two of them can be compared.
 *
 * @param bucket null on Hadoop's file systems, where one server goes by many names
 */
record Place(@Nullable String bucket, String path) implements Serializable {
  static Place of(String location) {
    URI uri = new Path(location).toUri();
    boolean named = uri.getScheme() != null && !uri.getScheme().matches("(?i)file|viewfs|.*hdfs");
    return new Place(
        named ? uri.getAuthority() : null,
        uri.getPath().endsWith("/") ? uri.getPath() : uri.getPath() + "/");
  }

  /** Also true of the place itself. */
  boolean holds(Place other) {
    return other.path.startsWith(path)
        && (bucket == null || other.bucket == null || bucket.equals(other.bucket));
  }

  boolean overlaps(Place other) {
    return holds(other) || other.holds(this);
  }
}
