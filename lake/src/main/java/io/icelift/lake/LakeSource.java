package io.icelift.lake;

import io.icelift.config.TableName;
import io.icelift.engine.Observation;
import io.icelift.engine.SourceDescription;
import io.icelift.engine.SourceTable;
import io.icelift.error.Problem;
import io.icelift.lineage.Dataset;
import io.icelift.state.TableHistory;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A lake table as a source. Its commits show which files are new, so a window starts at their
 * smallest value, however late a row arrived.
 */
public final class LakeSource implements SourceTable {
  private final TableName name;
  private final Table table;

  private LakeSource(TableName name, Table table) {
    this.name = name;
    this.table = table;
  }

  public static LakeSource open(Catalogs catalogs, TableName name) {
    try {
      return new LakeSource(name, catalogs.get(name.catalog()).loadTable(name.identifier()));
    } catch (NoSuchTableException e) {
      throw new Problem(
              "source_table",
              name.toString(),
              "there is no such lake table. Check its name, or load it first.")
          .failure();
    } catch (RuntimeException e) {
      throw LakeFailures.of("read " + name, e);
    }
  }

  /** Stands in for a table that is yet to get these columns. */
  public static LakeSource empty(TableName name, Schema columns) {
    TableMetadata metadata =
        TableMetadata.newTableMetadata(columns, PartitionSpec.unpartitioned(), "unused", Map.of());
    return new LakeSource(
        name,
        new BaseTable(
            new StaticTableOperations(metadata, new InMemoryFileIO(), null), name.toString()));
  }

  public TableName name() {
    return name;
  }

  @Override
  public List<Dataset> datasets() {
    return List.of(Dataset.of(name));
  }

  @Override
  public SourceDescription description() {
    Schema schema = table.schema();
    return new SourceDescription(
        name.toString(),
        new Schema(schema.columns().stream().map(LakeSource::asRead).toList()),
        schema.columns().stream()
            .filter(column -> schema.identifierFieldIds().contains(column.fieldId()))
            .map(NestedField::name)
            .toList(),
        table.properties().get(LakeTarget.COMMENT),
        Map.of());
  }

  /** Trino cannot declare identifier fields. */
  @Override
  public boolean mayHideKey() {
    return StreamSupport.stream(table.snapshots().spliterator(), false)
        .map(Snapshot::summary)
        .anyMatch(summary -> summary != null && summary.containsKey(TableHistory.QUERY_ID));
  }

  @Override
  public Observation observe(String column, Window window, @Nullable Watermark previous) {
    NestedField field = table.schema().asStruct().field(column);
    Snapshot current = table.currentSnapshot();
    String position =
        table.uuid()
            + "/"
            + (current == null ? "0/0" : current.snapshotId() + "/" + current.sequenceNumber());
    if (previous != null && position.equals(previous.lakePosition())) {
      return new Observation.Lake(previous.largest(), position, previous.largest());
    }
    long seen = previous == null ? 0 : sequenceNumberOf(previous.lakePosition());
    Mark largest = null;
    Mark earliestNew = previous == null ? null : previous.largest();
    boolean known = seen > 0;
    TableScan scan = table.newScan().includeColumnStats(List.of(column));
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        DataFile file = task.file();
        Mark upper = bound(file.upperBounds(), field);
        largest =
            largest == null || (upper != null && upper.value() > largest.value()) ? upper : largest;
        Long sequenceNumber = file.dataSequenceNumber();
        if ((sequenceNumber == null || sequenceNumber > seen) && !holdsOnlyNulls(file, field)) {
          Mark lower = bound(file.lowerBounds(), field);
          known &= lower != null;
          earliestNew =
              earliestNew == null || (lower != null && lower.value() < earliestNew.value())
                  ? lower
                  : earliestNew;
        }
      }
    } catch (IOException | RuntimeException e) {
      throw LakeFailures.of("read " + name, e);
    }
    return new Observation.Lake(largest, position, known ? earliestNew : null);
  }

  /** Zero if the table has not simply gone on from that position, as after a rollback. */
  private long sequenceNumberOf(@Nullable String position) {
    String[] parts = position == null ? new String[0] : position.split("/");
    if (parts.length != 3 || !parts[0].equals(table.uuid().toString())) {
      return 0;
    }
    long sequenceNumber = Long.parseLong(parts[2]);
    return Ancestry.leadsThrough(table, Long.parseLong(parts[1]), sequenceNumber)
        ? sequenceNumber
        : 0;
  }

  private static boolean holdsOnlyNulls(DataFile file, NestedField field) {
    return file.nullValueCounts() != null
        && Objects.equals(file.nullValueCounts().get(field.fieldId()), file.recordCount());
  }

  private static @Nullable Mark bound(
      @Nullable Map<Integer, ByteBuffer> bounds, NestedField field) {
    Number value =
        bounds == null
            ? null
            : Conversions.fromByteBuffer(field.type(), bounds.get(field.fieldId()));
    return value == null ? null : Mark.of(Mark.Kind.of(field.type()).orElseThrow(), value);
  }

  private static NestedField asRead(NestedField column) {
    Type type =
        switch (column.type().typeId()) {
          case UUID -> Types.StringType.get();
          case FIXED -> Types.BinaryType.get();
          default -> column.type();
        };
    return NestedField.builder()
        .withId(column.fieldId())
        .withName(column.name())
        .isOptional(column.isOptional())
        .ofType(type)
        .withDoc(column.doc())
        .build();
  }
}
