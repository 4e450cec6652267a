package io.icelift.lake;

import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/**
 * Commits onto one version of a table or not at all. Left to itself, a transaction that loses a
 * race replays onto newer metadata without looking at the properties, and deletes its manifests
 * after failures that do not prove that the commit was lost.
 */
final class PinnedOperations implements TableOperations {
  private final TableOperations live;
  private final @Nullable TableMetadata pinned;

  /** The catalog was asked to commit and did not say yes. The commit may still have landed. */
  static final class UnconfirmedCommit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnconfirmedCommit(RuntimeException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /** Takes null for a table that is to be created. */
  PinnedOperations(TableOperations live, @Nullable TableMetadata pinned) {
    this.live = live;
    this.pinned = pinned;
  }

  @Override
  public @Nullable TableMetadata current() {
    return pinned;
  }

  @Override
  public @Nullable TableMetadata refresh() {
    return pinned;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    try {
      requireUnchanged();
      live.commit(base, metadata);
    } catch (RuntimeException e) {
      throw new UnconfirmedCommit(e);
    }
  }

  @Override
  public FileIO io() {
    return live.io();
  }

  @Override
  public EncryptionManager encryption() {
    return live.encryption();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return live.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return live.locationProvider();
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return live.temp(uncommitted);
  }

  @Override
  public long newSnapshotId() {
    return live.newSnapshotId();
  }

  /**
   * A REST catalog is sent changes, and checks only that what they change is as it was. It would
   * let a commit through beside one that changed a watermark or another property.
   */
  private void requireUnchanged() {
    if (pinned != null
        && live.getClass().getPackageName().equals(RESTCatalog.class.getPackageName())
        && !Objects.equals(pinned.metadataFileLocation(), live.refresh().metadataFileLocation())) {
      throw new CommitFailedException("Another commit came first");
    }
  }
}
