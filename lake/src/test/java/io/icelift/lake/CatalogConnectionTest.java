package io.icelift.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Cancellation;
import io.icelift.engine.LoadState;
import io.icelift.engine.TableShape;
import io.icelift.lake.row.Row;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.RowWriter;
import io.icelift.lake.write.TaskFiles;
import io.icelift.testkit.FaultyProxy;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Publishing through a JDBC catalog whose connection really breaks. */
class CatalogConnectionTest {
  private static final TableName NAME = TableName.of(List.of("lake", "ods", "t"));
  private static final TaskKey TASK = new TaskKey("main", "sub");
  private static final TableShape SHAPE =
      new TableShape(
          new Schema(NestedField.optional(1, "n", Types.IntegerType.get())),
          Set.of(),
          List.of(),
          null,
          List.of(),
          // The default codec comes with Spark.
          Map.of("write.parquet.compression-codec", "gzip"),
          TaskOptions.SchemaDrift.EVOLVE,
          false);

  @TempDir Path warehouse;

  @ParameterizedTest
  @CsvSource({"MYSQL, ?sslMode=DISABLED", "POSTGRESQL, ?prepareThreshold=0"})
  void aCommitWhoseReplyIsLostIsNeitherDoubledNorCleanedUp(Server server, String plainText)
      throws IOException {
    try (ScratchDatabase database = server.newDatabase();
        FaultyProxy proxy = new FaultyProxy(server);
        Catalogs catalogs = open(proxy.url(database) + plainText, database)) {
      proxy.dropReplyTo("INSERT INTO iceberg_tables");
      append(catalogs, 1, () -> {});
      int connections = proxy.accepted();
      proxy.dropReplyTo("UPDATE iceberg_tables");
      append(catalogs, 2, () -> {});

      assertThat(proxy.accepted()).isGreaterThan(connections);
      assertThat(rows(catalogs)).containsExactlyInAnyOrder(1, 2);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MYSQL, ?sessionVariables=wait_timeout=1",
    "POSTGRESQL, ?options=-c%20idle_session_timeout=1000"
  })
  void aLoadMayOutlastTheCatalogsIdleTimeOut(Server server, String timeOut) throws IOException {
    try (ScratchDatabase database = server.newDatabase();
        Catalogs catalogs = open(database.url() + timeOut, database)) {
      append(catalogs, 1, () -> {});
      append(catalogs, 2, () -> new Cancellation().sleep(Duration.ofMillis(2500)));
      assertThat(rows(catalogs)).containsExactlyInAnyOrder(1, 2);
    }
  }

  private Catalogs open(String uri, ScratchDatabase database) {
    Map<String, String> properties =
        Map.of(
            "type",
            "jdbc",
            "uri",
            uri,
            "jdbc.user",
            database.user(),
            "warehouse",
            warehouse.toString());
    return new Catalogs(
        Map.of("lake", properties), Configuration::new, getClass().getClassLoader());
  }

  private static void append(Catalogs catalogs, int value, Runnable beforePublishing) {
    LakeTarget target = LakeTarget.load(catalogs.get("lake"), NAME);
    Delta delta;
    try (RowWriter writer =
        new RowWriter(
            new TaskFiles(Destination.of(target.preview(SHAPE), List.of("n"), TASK), 0, 0))) {
      Row row = new Row(1);
      row.set(0, value);
      writer.write(row);
      delta = writer.finish();
    }
    beforePublishing.run();
    Publisher publisher =
        new Publisher(target, TASK, new LoadState("run " + value, 1, null, null), SHAPE);
    assertThat(publisher.publish(delta, Publisher.Footprint.of(Expressions.alwaysFalse())))
        .isInstanceOf(Publisher.Outcome.Published.class);
  }

  private static List<Object> rows(Catalogs catalogs) throws IOException {
    try (CloseableIterable<Record> records =
        IcebergGenerics.read(catalogs.get("lake").loadTable(NAME.identifier())).build()) {
      return StreamSupport.stream(records.spliterator(), false)
          .map(record -> record.get(0))
          .toList();
    }
  }
}
