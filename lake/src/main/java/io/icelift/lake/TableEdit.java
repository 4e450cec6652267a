package io.icelift.lake;

import static java.util.Objects.requireNonNull;

import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/**
 * A change to a table's definition, which lands on the version that it began with or not at all.
 */
public final class TableEdit {
  private static final String COMMIT_ID = "icelift.schema.commit";

  private final LakeTarget base;
  private final BaseTransaction transaction;

  /** The catalog did not say whether a commit landed, and the table does not tell either. */
  public static final class UnknownOutcome extends IceliftException {
    private static final long serialVersionUID = 1L;

    UnknownOutcome(TableName table, Throwable cause) {
      super(
          Fault.PASSING,
          "Cannot tell whether the commit to "
              + table
              + " landed: "
              + cause.getMessage()
              + ". It is safe to try again.",
          cause);
    }
  }

  private TableEdit(LakeTarget base, BaseTransaction transaction) {
    this.base = base;
    this.transaction = transaction;
  }

  /** Empty if there is no such table. */
  public static Optional<TableEdit> of(Catalog catalog, TableName name) {
    LakeTarget target = LakeTarget.load(catalog, name);
    return target.schema() == null
        ? Optional.empty()
        : Optional.of(new TableEdit(target, target.begin(null)));
  }

  /** Creates the namespace at once, and the table on {@link #commit}. */
  public static TableEdit creating(
      Catalog catalog,
      TableName name,
      Schema schema,
      PartitionSpec spec,
      SortOrder order,
      Map<String, String> properties) {
    LakeTarget target = LakeTarget.absent(catalog, name);
    return new TableEdit(target, target.create(schema, spec, order, properties));
  }

  public Transaction transaction() {
    return transaction;
  }

  public boolean isEmpty() {
    return transaction.currentMetadata() == base.metadata();
  }

  /** The table with what the transaction has done so far. Later steps do not show in it. */
  public Table table() {
    return base.preview(transaction);
  }

  /**
   * Whether the change landed. If not, another commit came first, and this one never will.
   *
   * @throws IceliftException if the catalog failed; files that were staged must then be kept
   */
  public boolean commit() {
    if (isEmpty()) {
      return true;
    }
    String id = UUID.randomUUID().toString();
    transaction.updateProperties().set(COMMIT_ID, id).commit();
    Snapshot snapshot = transaction.currentMetadata().currentSnapshot();
    try {
      transaction.commitTransaction();
      return true;
    } catch (PinnedOperations.UnconfirmedCommit e) {
      Throwable cause = requireNonNull(e.getCause());
      TableMetadata now;
      try {
        now = base.reloaded().metadata();
      } catch (IceliftException unreadable) {
        throw new UnknownOutcome(base.name(), cause);
      }
      // A later edit replaces the id, but not the snapshot.
      boolean addsSnapshot = snapshot != null && !snapshot.equals(base.snapshot());
      if (now != null
          && (id.equals(now.properties().get(COMMIT_ID))
              || (addsSnapshot && now.snapshot(snapshot.snapshotId()) != null))) {
        return true;
      }
      if (cause instanceof CommitStateUnknownException) {
        throw new UnknownOutcome(base.name(), cause);
      }
      if (cause instanceof CommitFailedException || (base.metadata() == null && now != null)) {
        return false;
      }
      throw LakeFailures.of("commit to " + base.name(), cause);
    }
  }
}
