package io.icelift.lake.maintain;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.lake.row.Bytes;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * The files that a version of a table refers to, in any snapshot.
 *
 * <p>They are known by the hash of their name alone. One file has many addresses ({@code hdfs:/wh},
 * {@code hdfs://ns1/wh}, a link, a mount), and taking two for different files would delete it.
 * Taking two files for one only keeps a file too many.
 */
final class LiveFiles implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final List<String> PATH_AND_SIZE =
      List.of(DataFile.FILE_PATH.name(), DataFile.FILE_SIZE.name());

  private final long[] hashes;

  LiveFiles(TableMetadata metadata, FileIO io, Workers workers) {
    List<ManifestFile> manifests = manifests(metadata.snapshots(), io);
    Stream<String> own =
        Stream.of(
                Stream.of("version-hint.text"),
                Stream.ofNullable(metadata.metadataFileLocation()),
                metadata.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file),
                metadata.snapshots().stream()
                    .map(Snapshot::manifestListLocation)
                    .filter(Objects::nonNull),
                manifests.stream().map(ManifestFile::path),
                statistics(metadata).map(StoredFile::location))
            .flatMap(Function.identity());
    Map<Integer, PartitionSpec> specs = new HashMap<>(metadata.specsById());
    List<long[]> listed =
        workers.inBatches(
            manifests,
            ManifestFile::length,
            batch ->
                batch.stream()
                    .flatMap(manifest -> entries(manifest, io, specs).stream())
                    .mapToLong(file -> hash(file.location()))
                    .toArray());
    hashes =
        LongStream.concat(
                own.mapToLong(LiveFiles::hash), listed.stream().flatMapToLong(Arrays::stream))
            .toArray();
    Arrays.sort(hashes);
  }

  boolean has(String location) {
    return Arrays.binarySearch(hashes, hash(location)) >= 0;
  }

  static List<ManifestFile> manifests(List<Snapshot> snapshots, FileIO io) {
    return snapshots.stream()
        .flatMap(snapshot -> snapshot.allManifests(io).stream())
        .distinct()
        .toList();
  }

  static Stream<StoredFile> statistics(TableMetadata metadata) {
    return Stream.concat(
        metadata.statisticsFiles().stream()
            .map(file -> new StoredFile(file.path(), file.fileSizeInBytes())),
        metadata.partitionStatisticsFiles().stream()
            .map(file -> new StoredFile(file.path(), file.fileSizeInBytes())));
  }

  /** The data or delete files that a manifest lists as live. */
  static List<StoredFile> entries(
      ManifestFile manifest, FileIO io, Map<Integer, PartitionSpec> specs) {
    List<StoredFile> files = new ArrayList<>();
    try (ManifestReader<? extends ContentFile<?>> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, specs)
            : ManifestFiles.readDeleteManifest(manifest, io, specs)) {
      reader
          .select(PATH_AND_SIZE)
          .forEach(file -> files.add(new StoredFile(file.location(), file.fileSizeInBytes())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  private static long hash(String location) {
    byte[] name = location.substring(location.lastIndexOf('/') + 1).getBytes(UTF_8);
    return Bytes.hash(name, 0, name.length);
  }
}
