package io.icelift.lake.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileWriterFactory;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.PropertyUtil;

/** Opens the files of one task attempt, under names of its own, and can take them all back. */
public final class TaskFiles implements FileWriterFactory<StructLike> {
  private final Destination destination;
  private final Table table;
  private final Schema storedColumns;
  private final int partitionId;
  private final long attemptId;
  private final List<String> created = new ArrayList<>();
  private final Map<FileFormat, OutputFileFactory> names = new EnumMap<>(FileFormat.class);

  public TaskFiles(Destination destination, int partitionId, long attemptId) {
    this.destination = destination;
    this.table = destination.table();
    this.storedColumns = destination.storedColumns();
    this.partitionId = partitionId;
    this.attemptId = attemptId;
  }

  public Destination destination() {
    return destination;
  }

  /** Deletes every file that this attempt has begun. */
  public void discard() {
    CatalogUtil.deleteFiles(table.io(), created, "staged");
  }

  @Override
  public DataWriter<StructLike> newDataWriter(
      EncryptedOutputFile file, PartitionSpec spec, StructLike partition) {
    return new DataWriter<>(
        new BatchAppender(file, table, storedColumns),
        FileFormat.PARQUET,
        file.encryptingOutputFile().location(),
        spec,
        partition,
        file.keyMetadata());
  }

  @Override
  public PositionDeleteWriter<StructLike> newPositionDeleteWriter(
      EncryptedOutputFile file, PartitionSpec spec, StructLike partition) {
    try {
      return Parquet.writeDeletes(file)
          .setAll(table.properties())
          .metricsConfig(MetricsConfig.forPositionDelete())
          .withSpec(spec)
          .withPartition(partition)
          .withKeyMetadata(file.keyMetadata())
          .overwrite()
          .buildPositionWriter();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public EqualityDeleteWriter<StructLike> newEqualityDeleteWriter(
      EncryptedOutputFile file, PartitionSpec spec, StructLike partition) {
    throw new UnsupportedOperationException(
        "Rows are deleted by position, which every reader applies cheaply");
  }

  OutputFileFactory names(FileFormat format) {
    return names.computeIfAbsent(
        format,
        unused ->
            OutputFileFactory.builderFor(table, partitionId, attemptId)
                .format(format)
                .operationId(destination.loadId())
                .suffix(destination.owner())
                .ioSupplier(RecordingFileIO::new)
                .build());
  }

  Schema storedColumns() {
    return storedColumns;
  }

  long targetFileSize() {
    return PropertyUtil.propertyAsLong(
        table.properties(),
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
  }

  private final class RecordingFileIO implements FileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public OutputFile newOutputFile(String path) {
      created.add(path);
      return table.io().newOutputFile(path);
    }

    @Override
    public InputFile newInputFile(String path) {
      return table.io().newInputFile(path);
    }

    @Override
    public void deleteFile(String path) {
      table.io().deleteFile(path);
    }
  }
}
