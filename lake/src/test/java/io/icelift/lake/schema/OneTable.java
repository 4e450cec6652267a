package io.icelift.lake.schema;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.lake.Catalogs;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.TableExport;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.lake.row.Row;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.RowDeleter;
import io.icelift.lake.write.RowWriter;
import io.icelift.lake.write.TargetRows;
import io.icelift.lake.write.TaskFiles;
import io.icelift.load.Columns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** A JDBC catalog with one table, which is read back by Iceberg's own reader. */
final class OneTable implements AutoCloseable {
  static final TableYaml YAML = new TableYaml(Set.of("lake"), ZoneId.of("Asia/Shanghai"));
  static final TableName NAME = YAML.name("ods.t");
  static final TaskKey TASK = new TaskKey("main", "sub");

  private final Catalogs catalogs;

  OneTable(Path directory) {
    catalogs =
        new Catalogs(
            Map.of(
                "lake",
                Map.of(
                    "type",
                    "jdbc",
                    "uri",
                    "jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE",
                    "warehouse",
                    directory.toString())),
            () -> new Configuration(false),
            getClass().getClassLoader());
  }

  /** Takes the columns in YAML's brace style, and further top-level lines. */
  static DeclaredTable declare(String columns, String... lines) {
    String text =
        "table_name: ods.t\nschema:\n  columns: [" + columns + "]\n" + String.join("\n", lines);
    return YAML.read(List.of(new TableFile("t.yaml", text))).get(0);
  }

  Catalog catalog() {
    return catalogs.get("lake");
  }

  Table table() {
    return catalog().loadTable(NAME.identifier());
  }

  String version() {
    return ((HasTableOperations) table()).operations().current().metadataFileLocation();
  }

  TablePlan plan(String columns, String... lines) {
    return TablePlan.of(catalog(), declare(columns, lines));
  }

  List<String> refusals(String columns, String... lines) {
    return plan(columns, lines).changes().stream()
        .filter(Change::refused)
        .map(Change::toString)
        .toList();
  }

  /** Also checks that applying again changes nothing, and that the export declares the table. */
  List<Change.Kind> apply(String columns, String... lines) {
    List<Change> made =
        plan(columns, lines).apply(jobs -> jobs.stream().map(Backfill.Job::run).toList());
    String version = version();
    assertThat(plan(columns, lines).apply()).isEmpty();
    assertThat(version()).isEqualTo(version);
    String export = TableExport.of(NAME, table());
    assertThat(
            TablePlan.of(catalog(), YAML.read(List.of(new TableFile("export", export))).get(0))
                .changes())
        .as(export)
        .isEmpty();
    return made.stream().map(Change::kind).toList();
  }

  static Row row(Object... cells) {
    Row row = new Row(cells.length);
    for (int i = 0; i < cells.length; i++) {
      row.set(i, cells[i]);
    }
    return row;
  }

  /** Takes rows with all of the table's columns. */
  void append(Row... rows) {
    Table table = table();
    var append = table.newAppend();
    try (RowWriter writer = new RowWriter(files(table))) {
      Arrays.stream(rows).forEach(writer::write);
      writer.finish().addedData().forEach(append::appendFile);
    }
    append.commit();
  }

  /** Deletes by position from the file that has the most rows. */
  void deleteFromLargestFile(long position) {
    Table table = table();
    FileScanTask file =
        Collections.max(
            TargetRows.plan(table, Expressions.alwaysTrue()),
            Comparator.comparing(task -> task.file().recordCount()));
    Delta delta = RowDeleter.delete(files(table), file, new long[] {position});
    var change = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    delta.addedDeletes().forEach(change::addDeletes);
    delta.removedDeletes().forEach(change::removeDeletes);
    change.commit();
  }

  List<String> rows() {
    List<String> rows = new ArrayList<>();
    int width = table().schema().columns().size();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table()).build()) {
      records.forEach(
          record ->
              rows.add(
                  IntStream.range(0, width)
                      .mapToObj(i -> String.valueOf(record.get(i)))
                      .collect(joining(", ", "(", ")"))
                      .replace("Record", "")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Collections.sort(rows);
    return rows;
  }

  @Override
  public void close() {
    catalogs.close();
  }

  private static TaskFiles files(Table table) {
    return new TaskFiles(Destination.of(table, Columns.names(table.schema()), TASK), 0, 0);
  }
}
