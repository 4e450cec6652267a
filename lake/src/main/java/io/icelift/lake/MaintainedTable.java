package io.icelift.lake;

import static java.util.Objects.requireNonNull;

import io.icelift.config.TableName;
import io.icelift.engine.WritePermit;
import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.state.KeptStates;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** A table as it was at one moment, and the way in which maintenance commits to it. */
public final class MaintainedTable {
  /** Marks the snapshots that maintenance made. */
  public static final String MARK = "icelift.maintenance";

  private static final int MOST_RACES = 20;

  private final Catalog catalog;
  private final TableName name;
  private final TableOperations operations;
  private final TableMetadata metadata;

  /** The table just before a commit, and just after. */
  public record Versions(TableMetadata before, TableMetadata after) {}

  private MaintainedTable(Catalog catalog, TableName name, TableOperations operations) {
    this.catalog = catalog;
    this.name = name;
    this.operations = operations;
    this.metadata = operations.current();
  }

  public static MaintainedTable load(Catalog catalog, TableName name) {
    try {
      if (catalog.loadTable(name.identifier()) instanceof HasTableOperations table) {
        return new MaintainedTable(catalog, name, table.operations());
      }
      throw new IceliftException(
          Fault.CONFIG, name + " is a metadata table. Name the table that it describes.");
    } catch (NoSuchTableException e) {
      throw new IceliftException(
          Fault.CONFIG, "There is no table " + name + ". Check its name, or create it first.", e);
    } catch (RuntimeException e) {
      throw LakeFailures.of("read " + name, e);
    }
  }

  public Catalog catalog() {
    return catalog;
  }

  public TableName name() {
    return name;
  }

  public TableMetadata metadata() {
    return metadata;
  }

  /** For reading only. */
  public Table table() {
    return new BaseTable(new PinnedOperations(operations, metadata), name.toString());
  }

  /** The same table as it is now. */
  public MaintainedTable reloaded() {
    MaintainedTable now = load(catalog, name);
    if (!Objects.equals(now.metadata.uuid(), metadata.uuid())) {
      throw changedMeanwhile("was dropped and created again", null);
    }
    return now;
  }

  /** Does work on this version. A failure is a passing one if the version has expired under it. */
  public <T> T reading(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      if (Causes.chain(e).stream().anyMatch(NotFoundException.class::isInstance)) {
        TableMetadata latest = reloaded().metadata;
        if (metadata.snapshots().stream()
            .anyMatch(read -> latest.snapshot(read.snapshotId()) == null)) {
          throw new IceliftException(
              Fault.PASSING,
              name + " had its snapshots expired during its maintenance. Run it again.",
              e);
        }
      }
      throw e;
    }
  }

  /** Whether files that the table has let go of are its own to delete. */
  public boolean ownsItsFiles() {
    return metadata.propertyAsBoolean(
        TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
  }

  /** Whether a sub-task has loaded it. */
  public boolean isLoaded() {
    return metadata.properties().keySet().stream()
        .anyMatch(key -> key.startsWith(KeptStates.PREFIX));
  }

  /** Commits an update as one of maintenance. */
  public static void commitMarked(SnapshotUpdate<?> update, MaintenanceResult.Action action) {
    update.set(MARK, action.name().toLowerCase(Locale.ROOT));
    update.commit();
  }

  /**
   * Makes a change in one commit, anew on the latest version after each lost race. No watermark or
   * cutoff is lost by it. A dry run stops short of committing.
   *
   * @param staged files that the change adds, which are deleted if it is certain not to land
   */
  public Versions commit(WritePermit permit, Set<String> staged, Consumer<Transaction> change) {
    MaintainedTable base = this;
    for (int race = 1; ; race++) {
      BaseTransaction transaction =
          (BaseTransaction)
              Transactions.newTransaction(
                  name.toString(), new PinnedOperations(base.operations, base.metadata));
      try {
        change.accept(transaction);
        if (transaction.currentMetadata() != base.metadata && !permit.dryRun()) {
          keepStates(base.table(), transaction);
          permit.check().run();
          transaction.commitTransaction();
        }
        return new Versions(base.metadata, transaction.currentMetadata());
      } catch (PinnedOperations.UnconfirmedCommit e) {
        MaintainedTable latest = reloaded();
        Snapshot made = transaction.currentMetadata().currentSnapshot();
        if (made != null
            && base.metadata.snapshot(made.snapshotId()) == null
            && latest.metadata.snapshot(made.snapshotId()) != null) {
          return new Versions(base.metadata, transaction.currentMetadata());
        }
        if (!(e.getCause() instanceof CommitFailedException) || race >= MOST_RACES) {
          throw LakeFailures.of(
              "commit to " + name + " (no file was deleted, in case the commit still lands)",
              requireNonNull(e.getCause()));
        }
        Snapshot read = metadata.currentSnapshot();
        if (read != null
            && !SnapshotUtil.currentAncestorIds(latest.table()).contains(read.snapshotId())) {
          // The staged files stay: an expiry could also hide that the commit did land.
          throw changedMeanwhile("was rolled back or had its snapshots expired", e);
        }
        base = latest;
      } catch (RuntimeException e) {
        CatalogUtil.deleteFiles(operations.io(), staged, "staged");
        throw e instanceof ValidationException
            ? changedMeanwhile("took a commit to the same files", e)
            : LakeFailures.of("commit to " + name, e);
      }
    }
  }

  /**
   * Whether a state holds is read from the table's history, which expiry cuts short: it could
   * revive the watermark of a load that was rolled back, or strand a valid one.
   */
  private static void keepStates(Table before, BaseTransaction transaction) {
    if (StreamSupport.stream(before.snapshots().spliterator(), false)
        .anyMatch(old -> transaction.table().snapshot(old.snapshotId()) == null)) {
      StoredStates.keep(before, transaction);
      StoredCutoff.keep(before, transaction);
    }
  }

  private IceliftException changedMeanwhile(String change, @Nullable Throwable cause) {
    return new IceliftException(
        Fault.PASSING,
        name + " " + change + " during its maintenance, which changed nothing. Run it again.",
        cause);
  }
}
