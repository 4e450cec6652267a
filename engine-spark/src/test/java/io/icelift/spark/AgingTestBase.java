package io.icelift.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.load.SessionResults;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.maintain.MaintenanceResult.Action;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** Makes lake tables with stock Spark, and rows and files of a given age. */
abstract class AgingTestBase extends LoadTestBase {
  /** A job that ages a new table. Takes all that follows the name in CREATE TABLE. */
  Job lakeTable(String name, String definition) {
    if (source == null) {
      source = Server.H2.newDatabase();
    }
    Job aging = new Job(source, name).aging();
    TestLake.sql("CREATE TABLE " + aging.target() + " " + definition);
    return aging;
  }

  /** Adds the rows in one file for each partition. */
  static void insert(Job job, String... rows) {
    TestLake.sql(
        "INSERT INTO "
            + job.target()
            + " SELECT /*+ COALESCE(1) */ * FROM VALUES "
            + Stream.of(rows).map(row -> "(" + row + ")").collect(joining(", ")));
  }

  static LocalDate daysAgo(int days) {
    return LocalDate.now(TestLake.ZONE).minusDays(days);
  }

  static String noon(int daysAgo) {
    return "TIMESTAMP '" + daysAgo(daysAgo) + " 12:00:00'";
  }

  static Job retaining(Job aging, String retain) {
    return aging.option("time_field", "ts").option("retain", retain);
  }

  static MaintenanceResult resultOf(Action action, SessionResults results) {
    List<MaintenanceResult> found =
        results.maintenance().results().stream()
            .filter(result -> result.action() == action)
            .toList();
    assertThat(found).hasSize(1);
    return found.get(0);
  }

  static Path folderOf(Job job) {
    return Path.of(job.table().location());
  }

  /** All but Hadoop's checksums. */
  static List<Path> filesIn(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> !file.toString().endsWith(".crc"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void backdate(Path folder, Duration age) throws IOException {
    for (Path file : filesIn(folder)) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
    }
  }

  static long total(Job job, String what) {
    return Long.parseLong(job.table().currentSnapshot().summary().get("total-" + what));
  }
}
