package io.icelift.lake.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.TaskKey;
import io.icelift.lake.row.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Values wait in batches, so each must stay with its row wherever a page, group or file ends. */
class RowWriterTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "whole", Types.IntegerType.get()),
          optional(3, "text", Types.StringType.get()),
          optional(4, "amount", Types.DecimalType.of(12, 2)),
          optional(5, "ratio", Types.DoubleType.get()));
  private static final String GROUP_SIZE = "write.parquet.row-group-size-bytes";

  static Stream<Arguments> cuts() {
    return Stream.of(
        Arguments.of(1, 1, Map.of()),
        Arguments.of(100, 1, Map.of()),
        Arguments.of(20_101, 1, Map.of()),
        Arguments.of(1_234, 13, Map.of(GROUP_SIZE, "1", "write.parquet.page-size-bytes", "64")),
        Arguments.of(2_345, 3, Map.of("write.target-file-size-bytes", "1")),
        Arguments.of(1_234, 5, Map.of(GROUP_SIZE, "9000", "write.parquet.page-version", "v2")),
        Arguments.of(345, 1, Map.of("write.parquet.page-row-limit", "7")),
        Arguments.of(
            345,
            9,
            Map.of(GROUP_SIZE, "1", "write.parquet.row-group-check-min-record-count", "37")),
        Arguments.of(
            345,
            5,
            Map.of(GROUP_SIZE, "3000", "write.parquet.row-group-size-track-uncompressed", "true")));
  }

  @ParameterizedTest
  @MethodSource("cuts")
  void rowsAreReadBackAsWritten(int count, int leastRowGroups, Map<String, String> properties)
      throws IOException {
    try (InMemoryCatalog catalog = new InMemoryCatalog()) {
      catalog.initialize("lake", Map.of());
      catalog.createNamespace(Namespace.of("ods"));
      Table table =
          catalog
              .buildTable(TableIdentifier.of("ods", "t"), SCHEMA)
              .withProperties(properties)
              .create();
      Random random = new Random(count);
      List<List<Object>> rows =
          IntStream.range(0, count).mapToObj(id -> randomRow(id, random)).toList();

      List<DataFile> files = write(table, rows);

      assertThat(read(table)).isEqualTo(rows);
      assertThat(files.stream().mapToInt(file -> file.splitOffsets().size()).sum())
          .isGreaterThanOrEqualTo(leastRowGroups);
      assertThat(files.stream().mapToLong(file -> file.nullValueCounts().get(3)).sum())
          .isEqualTo(rows.stream().filter(row -> row.get(2) == null).count());
    }
  }

  private static List<Object> randomRow(long id, Random random) {
    String text = "é订😀".repeat(random.nextInt(10) == 0 ? 40 : random.nextInt(3));
    List<Object> row =
        Arrays.asList(
            id,
            random.nextInt(),
            text + (text.isEmpty() ? "" : random.nextInt(50)),
            BigDecimal.valueOf(random.nextInt(), 2),
            random.nextDouble());
    IntStream.range(1, row.size())
        .filter(position -> random.nextInt(4) == 0)
        .forEach(position -> row.set(position, null));
    return row;
  }

  /** Like a source, it refills one row and one text; a seventh of the texts come as strings. */
  private static List<DataFile> write(Table table, List<List<Object>> rows) {
    List<String> names = SCHEMA.columns().stream().map(Types.NestedField::name).toList();
    Destination destination = Destination.of(table, names, new TaskKey("main", "sub"));
    Row reused = new Row(names.size());
    Utf8 reusedText = new Utf8();
    try (RowWriter writer = new RowWriter(new TaskFiles(destination, 0, 0))) {
      for (List<Object> row : rows) {
        IntStream.range(0, row.size()).forEach(position -> reused.set(position, row.get(position)));
        if (row.get(2) instanceof String text && (long) row.get(0) % 7 > 0) {
          byte[] bytes = text.getBytes(UTF_8);
          System.arraycopy(
              bytes, 0, reusedText.setByteLength(bytes.length).getBytes(), 0, bytes.length);
          reused.set(2, reusedText);
        }
        writer.write(reused);
      }
      List<DataFile> files = writer.finish().addedData();
      AppendFiles append = table.newAppend();
      files.forEach(append::appendFile);
      append.commit();
      return files;
    }
  }

  private static List<List<Object>> read(Table table) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      records.forEach(
          record -> rows.add(IntStream.range(0, record.size()).mapToObj(record::get).toList()));
    }
    rows.sort(Comparator.comparing(row -> (Long) row.get(0)));
    return rows;
  }
}
