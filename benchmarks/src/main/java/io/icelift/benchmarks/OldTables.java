package io.icelift.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.SparkSession;

/**
 * Forty small tables that are due for aging, made and checked without any of Icelift's code. Each
 * has 200 days of rows in five commits, and an orphan file.
 */
final class OldTables {
  static final String NAMESPACE = "aging";
  static final int RETAINED_DAYS = 90;

  private static final int DAYS = 200;
  private static final int ROWS_PER_DAY = 25;
  private static final int COMMITS = 5;
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.IntegerType.get()),
          Types.NestedField.optional(2, "created_at", Types.TimestampType.withZone()),
          Types.NestedField.optional(3, "payload", Types.StringType.get()));

  private final Catalog catalog = Spark3Util.loadIcebergCatalog(SparkSession.active(), "iceberg");
  private final LocalDate today = LocalDate.now(ZoneOffset.UTC);
  private final File folder;
  private final File saved;
  private final Runnable resetCatalog;

  OldTables(Lab lab) throws IOException {
    for (String name : names()) {
      fill(catalog.createTable(TableIdentifier.of(NAMESPACE, name), SCHEMA));
    }
    folder = lab.file("warehouse").resolve(NAMESPACE).toFile();
    saved = lab.file("saved-" + NAMESPACE).toFile();
    FileUtils.copyDirectory(folder, saved);
    resetCatalog = lab.checkpoint(NAMESPACE);
  }

  static List<String> names() {
    return IntStream.rangeClosed(1, 40).mapToObj(i -> "events_" + i).toList();
  }

  LocalDate today() {
    return today;
  }

  void reset() throws IOException {
    FileUtils.deleteDirectory(folder);
    FileUtils.copyDirectory(saved, folder);
    resetCatalog.run();
  }

  /** Just the retained rows are left, in one snapshot, and no data file that it does not have. */
  void check() throws IOException {
    List<Integer> retained =
        IntStream.range((DAYS - 1 - RETAINED_DAYS) * ROWS_PER_DAY, DAYS * ROWS_PER_DAY)
            .boxed()
            .toList();
    for (String name : names()) {
      Table table = catalog.loadTable(TableIdentifier.of(NAMESPACE, name));
      List<Integer> ids = new ArrayList<>();
      try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
        rows.forEach(row -> ids.add(row.get(0, Integer.class)));
      }
      Map<String, String> summary = table.currentSnapshot().summary();
      int live =
          Integer.parseInt(summary.get("total-data-files"))
              + Integer.parseInt(summary.get("total-delete-files"));
      int stored =
          FileUtils.listFiles(new File(table.location()), new String[] {"parquet"}, true).size();
      long snapshots = StreamSupport.stream(table.snapshots().spliterator(), false).count();
      if (!ids.stream().sorted().toList().equals(retained) || snapshots != 1 || stored != live) {
        throw new IllegalStateException(
            "%s has %d rows for %d, %d snapshots, and %d files of which %d are live"
                .formatted(name, ids.size(), retained.size(), snapshots, stored, live));
      }
    }
  }

  private void fill(Table table) throws IOException {
    int rowsPerCommit = DAYS * ROWS_PER_DAY / COMMITS;
    for (int commit = 0; commit < COMMITS; commit++) {
      DataWriter<Record> writer =
          Parquet.writeData(
                  table
                      .io()
                      .newOutputFile(
                          table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet")))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        IntStream.range(commit * rowsPerCommit, (commit + 1) * rowsPerCommit)
            .mapToObj(this::row)
            .forEach(writer::write);
      }
      table.newAppend().appendFile(writer.toDataFile()).commit();
    }
    Path orphan =
        Files.writeString(Path.of(table.location(), "data", "orphan.parquet"), "unfinished");
    Files.setLastModifiedTime(orphan, FileTime.from(Instant.now().minus(Duration.ofDays(7))));
  }

  private Record row(int id) {
    return GenericRecord.create(SCHEMA)
        .copy(
            "id",
            id,
            "created_at",
            today
                .minusDays(DAYS - 1 - id / ROWS_PER_DAY)
                .atStartOfDay()
                .plusMinutes(id % ROWS_PER_DAY)
                .atOffset(ZoneOffset.UTC),
            "payload",
            new UUID(id * 0x9E3779B97F4A7C15L, id).toString());
  }
}
