package io.icelift.lake.maintain;

import static java.util.Objects.requireNonNullElse;

import io.icelift.engine.WritePermit;
import io.icelift.lake.MaintainedTable;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Forgets old snapshots, and then deletes the files that only they had. */
public final class SnapshotExpiry {
  /** Present while an aging task keeps more history than loads would. */
  private static final String LEFT_TO_AGING = "icelift.expiry-by-aging";

  private static final MaintenanceResult.Action ACTION = MaintenanceResult.Action.EXPIRE_SNAPSHOTS;
  private static final int KEPT_BY_LOADS = 50;
  private static final int WORTH_A_COMMIT = 10;

  private final MaintainedTable target;
  private final Workers workers;

  public SnapshotExpiry(MaintainedTable target, Workers workers) {
    this.target = target;
    this.workers = workers;
  }

  /** Whether a load should expire snapshots. History that other writers made is not its to end. */
  public static boolean isDueAfterLoad(TableMetadata loaded) {
    int spare = loaded.snapshots().size() - keptByLoads(loaded);
    if (spare < WORTH_A_COMMIT
        || loaded.properties().containsKey(LEFT_TO_AGING)
        || !loaded.propertyAsBoolean(
            TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)) {
      return false;
    }
    long before = System.currentTimeMillis() - defaultAge(loaded).toMillis();
    List<Snapshot> old =
        loaded.snapshots().stream()
            .limit(spare)
            .filter(snapshot -> snapshot.timestampMillis() < before)
            .toList();
    return old.size() >= WORTH_A_COMMIT
        && old.stream()
            .allMatch(
                snapshot ->
                    DataOperations.REPLACE.equals(snapshot.operation())
                        || (snapshot.summary() != null
                            && snapshot.summary().keySet().stream()
                                .anyMatch(key -> key.startsWith("icelift."))));
  }

  public MaintenanceResult afterLoad(WritePermit permit) {
    TableMetadata table = target.metadata();
    return deleteFiles(
        target.commit(
            permit,
            Set.of(),
            transaction ->
                expire(transaction, Instant.now().minus(defaultAge(table)), keptByLoads(table))),
        permit);
  }

  public MaintenanceResult forAging(
      Maintenance.ExpireSnapshots rule, Neighbours neighbours, WritePermit permit) {
    if (!target.ownsItsFiles()) {
      return MaintenanceResult.nothing(target.name(), ACTION, permit.dryRun())
          .withNote("No snapshot was expired, as the table has gc.enabled=false.");
    }
    TableMetadata table = target.metadata();
    Instant now = Instant.now();
    Instant before =
        requireNonNullElse(
            rule.olderThan(), now.minus(requireNonNullElse(rule.age(), defaultAge(table))));
    if (table.snapshots().stream()
            .anyMatch(snapshot -> snapshot.timestampMillis() < before.toEpochMilli())
        && table.snapshots().size() > 1) {
      Optional<Neighbours.Neighbour> copy =
          neighbours.of(target).filter(other -> other.uuid().equals(table.uuid())).findFirst();
      if (copy.isPresent()) {
        return MaintenanceResult.nothing(target.name(), ACTION, permit.dryRun())
            .withNote(
                "No snapshot was expired, as "
                    + copy.get()
                    + " is registered with the same files. Drop one of the two, without PURGE.");
      }
    }
    boolean keepsMore =
        Duration.between(before, now).toHours() > defaultAge(table).toHours()
            || requireNonNullElse(rule.retainLast(), 0) > keptByLoads(table);
    return deleteFiles(
        target.commit(
            permit,
            Set.of(),
            transaction -> {
              expire(transaction, before, rule.retainLast());
              if (keepsMore != transaction.table().properties().containsKey(LEFT_TO_AGING)) {
                UpdateProperties update = transaction.updateProperties();
                (keepsMore ? update.set(LEFT_TO_AGING, "true") : update.remove(LEFT_TO_AGING))
                    .commit();
              }
            }),
        permit);
  }

  private static void expire(
      Transaction transaction, Instant before, @Nullable Integer retainLast) {
    ExpireSnapshots expiry =
        transaction
            .expireSnapshots()
            .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
            .expireOlderThan(before.toEpochMilli());
    if (retainLast != null) {
      expiry.retainLast(retainLast);
    }
    if (!expiry.apply().isEmpty()) {
      expiry.commit();
    }
  }

  private MaintenanceResult deleteFiles(MaintainedTable.Versions versions, WritePermit permit) {
    List<Snapshot> expired =
        versions.before().snapshots().stream()
            .filter(snapshot -> versions.after().snapshot(snapshot.snapshotId()) == null)
            .toList();
    if (expired.isEmpty()) {
      return MaintenanceResult.nothing(target.name(), ACTION, permit.dryRun());
    }
    FileIO io = target.table().io();
    LiveFiles live = new LiveFiles(versions.after(), io, workers);
    List<ManifestFile> manifests =
        LiveFiles.manifests(expired, io).stream()
            .filter(manifest -> !live.has(manifest.path()))
            .toList();
    Map<Integer, PartitionSpec> specs = new HashMap<>(versions.before().specsById());
    List<List<StoredFile>> content =
        workers.inBatches(
            manifests,
            ManifestFile::length,
            batch ->
                batch.stream()
                    .flatMap(manifest -> LiveFiles.entries(manifest, io, specs).stream())
                    .filter(file -> !live.has(file.location()))
                    .distinct()
                    .toList());
    List<StoredFile> files =
        Stream.of(
                content.stream().flatMap(List::stream),
                manifests.stream()
                    .map(manifest -> new StoredFile(manifest.path(), manifest.length())),
                expired.stream()
                    .map(Snapshot::manifestListLocation)
                    .filter(Objects::nonNull)
                    .map(list -> new StoredFile(list, io.newInputFile(list).getLength())),
                LiveFiles.statistics(versions.before()))
            .flatMap(Function.identity())
            .filter(file -> !live.has(file.location()))
            .distinct()
            .toList();
    return StoredFile.delete(files, target, workers, permit, ACTION, expired.size());
  }

  private static Duration defaultAge(TableMetadata table) {
    return Duration.ofMillis(
        table.propertyAsLong(
            TableProperties.MAX_SNAPSHOT_AGE_MS,
            Maintenance.ExpireSnapshots.DEFAULT_AGE.toMillis()));
  }

  private static int keptByLoads(TableMetadata table) {
    return Math.max(KEPT_BY_LOADS, table.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1));
  }
}
