package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.lake.Catalogs;
import io.icelift.load.SessionResults;
import io.icelift.maintain.MaintenanceResult.Action;
import io.icelift.testkit.Hdfs;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgingOnHdfsTest extends AgingTestBase {
  @Test
  void filesWrittenWithoutTheServersNameAreNoOrphans(@TempDir java.nio.file.Path storage)
      throws IOException {
    try (Hdfs hdfs = new Hdfs(storage)) {
      Map<String, Map<String, String>> catalogs =
          Map.of(
              "iceberg",
              Map.of(
                  "type",
                  "jdbc",
                  "uri",
                  "jdbc:h2:mem:onhdfs;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE",
                  "warehouse",
                  "hdfs:/wh",
                  "hadoop.fs.defaultFS",
                  hdfs.uri("")));
      Job load = orders(Server.H2).incr("ts").on(TestLake.nextRun(catalogs));
      source.execute(
          "INSERT INTO orders VALUES (1, 'a', " + noon(100) + "), (2, 'a', " + noon(3) + ")");
      load.run();
      source.execute("INSERT INTO orders VALUES (3, 'a', " + noon(2) + ")");
      load.run();
      String orphan = "/wh/" + source.name() + "/orders/data/orphan.parquet";
      hdfs.write(orphan, "left by a writer that died");
      RemoteIterator<LocatedFileStatus> files = hdfs.fileSystem().listFiles(new Path("/wh"), true);
      while (files.hasNext()) {
        hdfs.fileSystem()
            .setTimes(
                files.next().getPath(), Instant.now().minus(Duration.ofDays(7)).toEpochMilli(), -1);
      }

      assertThat(resultOf(Action.REMOVE_ORPHAN_FILES, load.aging().dryRun()).listed())
          .containsExactly(hdfs.uri(orphan));
      SessionResults aged =
          retaining(load.aging(), "90d").option("retain_snapshots", "0s").process();

      assertThat(resultOf(Action.REMOVE_ORPHAN_FILES, aged).files()).isEqualTo(1);
      assertThat(hdfs.fileSystem().exists(new Path(orphan))).isFalse();
      try (Catalogs lake =
          new Catalogs(catalogs, Configuration::new, getClass().getClassLoader())) {
        Table table = lake.get("iceberg").loadTable(TableIdentifier.of(source.name(), "orders"));
        assertThat(table.currentSnapshot().manifestListLocation()).startsWith("hdfs:/wh/");
        try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
          assertThat(rows).extracting(row -> row.getField("id")).containsExactlyInAnyOrder(2, 3);
        }
      }
    }
  }
}
