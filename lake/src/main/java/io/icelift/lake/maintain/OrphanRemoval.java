package io.icelift.lake.maintain;

import static java.util.Objects.requireNonNullElse;

import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.MaintainedTable;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.shaded.com.fasterxml.jackson.core.JsonProcessingException;
import org.jspecify.annotations.Nullable;

/** Deletes old files that lie in a table's location and belong to no table. */
public final class OrphanRemoval {
  private static final MaintenanceResult.Action ACTION =
      MaintenanceResult.Action.REMOVE_ORPHAN_FILES;

  private final MaintainedTable target;
  private final Workers workers;
  private final Neighbours neighbours;
  private final FileIO io;

  public OrphanRemoval(MaintainedTable target, Workers workers, Neighbours neighbours) {
    this.target = target;
    this.workers = workers;
    this.neighbours = neighbours;
    this.io = target.table().io();
  }

  public MaintenanceResult run(Maintenance.RemoveOrphanFiles rule, WritePermit permit) {
    MaintenanceResult nothing = MaintenanceResult.nothing(target.name(), ACTION, permit.dryRun());
    if (!target.ownsItsFiles()) {
      return nothing.withNote("No orphan file was removed, as the table has gc.enabled=false.");
    }
    String location = target.metadata().location();
    Place folder = Place.of(requireNonNullElse(rule.folder(), location));
    if (!Place.of(location).holds(folder)) {
      throw new IceliftException(
          Fault.CONFIG,
          rule.folder()
              + " is not within "
              + location
              + ", the location of "
              + target.name()
              + ". Leave the argument location out.");
    }
    long before = System.currentTimeMillis() - rule.age().toMillis();
    List<Listing.Found> unknown = Listing.of(io, location, workers, unknownOrNumbered());
    if (unknown.isEmpty()) {
      return nothing;
    }
    refuseSharedLocation(location);
    // Read after the listing, so that it knows every listed file that a commit has added.
    MaintainedTable latest = target.reloaded();
    Optional<String> foreign = foreignMetadata(unknown, latest.metadata());
    if (foreign.isPresent()) {
      return nothing.withNote(
          "No orphan file was removed: "
              + foreign.get()
              + " is the metadata of a view, of another table, or of this one as another catalog has it. If that was dropped, delete its metadata files.");
    }
    List<StoredFile> old =
        unknown.stream()
            .filter(
                found ->
                    found.modifiedMillis() < before
                        && folder.holds(Place.of(found.file().location())))
            .map(Listing.Found::file)
            .toList();
    if (old.isEmpty()) {
      return nothing;
    }
    Listing.Wanted stillUnknown = unknownTo(latest);
    return StoredFile.delete(
        old.stream().filter(file -> stillUnknown.test(file.location())).toList(),
        target,
        workers,
        permit,
        ACTION,
        0);
  }

  private Listing.Wanted unknownTo(MaintainedTable table) {
    LiveFiles live = new LiveFiles(table.metadata(), io, workers);
    return location -> !live.has(location);
  }

  /**
   * Where metadata files are merely numbered, another table's have the same names as this one's.
   */
  private Listing.Wanted unknownOrNumbered() {
    Listing.Wanted unknown = unknownTo(target);
    Place own = Place.of(new Path(target.metadata().metadataFileLocation()).getParent().toString());
    return location ->
        unknown.test(location) || (isMetadata(location) && !own.holds(Place.of(location)));
  }

  private void refuseSharedLocation(String location) {
    Place own = Place.of(location);
    neighbours
        .of(target)
        .forEach(
            other -> {
              for (String folder : other.folders()) {
                if (own.overlaps(Place.of(folder))) {
                  throw new IceliftException(
                      Fault.DATA,
                      "Refused to remove the orphan files of "
                          + target.name()
                          + ": its location "
                          + location
                          + " overlaps with "
                          + folder
                          + ", where "
                          + other
                          + " keeps its files. Move one of the tables, or set the option orphan_age: never.");
                }
              }
            });
  }

  /** Shows a view, a table of another catalog, or one that is newer than the list of neighbours. */
  private Optional<String> foreignMetadata(List<Listing.Found> unknown, TableMetadata own) {
    List<StoredFile> files =
        unknown.stream()
            .map(Listing.Found::file)
            .filter(file -> isMetadata(file.location()))
            .toList();
    return workers.inBatches(files, StoredFile::bytes, notOf(History.of(own), io)).stream()
        .flatMap(List::stream)
        .findFirst();
  }

  private static Workers.Work<List<StoredFile>, List<String>> notOf(History own, FileIO io) {
    return files ->
        files.stream()
            .filter(file -> file.bytes() > 0)
            .map(StoredFile::location)
            .filter(
                location -> {
                  try {
                    return !own.explains(TableMetadataParser.read(io, location));
                  } catch (NotFoundException removedMeanwhile) {
                    return false;
                  } catch (IllegalArgumentException ofAView) {
                    return true;
                  } catch (UncheckedIOException e) {
                    // A writer that died leaves half a file, but a file that cannot be fetched
                    // proves nothing.
                    if (e.getCause() instanceof JsonProcessingException) {
                      return false;
                    }
                    throw e;
                  }
                })
            .limit(1)
            .toList();
  }

  /**
   * A table's versions, as far as its log goes back.
   *
   * @param superseded when those before the current one were made
   */
  private record History(@Nullable String uuid, long current, List<Long> superseded)
      implements Serializable {
    static History of(TableMetadata table) {
      return new History(table.uuid(), table.lastUpdatedMillis(), times(table));
    }

    /**
     * Whether a version is the table's own, or a commit that lost a race. One that builds on the
     * current version or on an unknown one shows that the table goes on elsewhere.
     */
    boolean explains(TableMetadata version) {
      long oldest = superseded.isEmpty() ? current : superseded.get(0);
      return Objects.equals(uuid, version.uuid())
          && times(version).stream()
              .allMatch(earlier -> earlier < oldest || superseded.contains(earlier));
    }

    private static List<Long> times(TableMetadata table) {
      return table.previousFiles().stream()
          .map(TableMetadata.MetadataLogEntry::timestampMillis)
          .toList();
    }
  }

  private static boolean isMetadata(String location) {
    return location.endsWith(".metadata.json") || location.endsWith(".metadata.json.gz");
  }
}
