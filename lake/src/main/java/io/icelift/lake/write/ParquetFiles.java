package io.icelift.lake.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.shaded.org.apache.parquet.ParquetReadOptions;
import org.apache.iceberg.shaded.org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.iceberg.shaded.org.apache.parquet.io.InputFile;
import org.apache.iceberg.shaded.org.apache.parquet.io.SeekableInputStream;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;

/** Opens a table's data files with Parquet's own reader. */
public final class ParquetFiles {
  private ParquetFiles() {}

  /** The ids of the primitive fields that a file was written with. */
  public static Set<Integer> fieldIds(Table table, FileScanTask task) {
    try (ParquetFileReader file = open(table, task)) {
      return schemaOf(file, table).getColumns().stream()
          .map(column -> column.getPrimitiveType().getId())
          .filter(id -> id != null)
          .map(id -> id.intValue())
          .collect(Collectors.toSet());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ParquetFileReader open(Table table, FileScanTask task) {
    try {
      return ParquetFileReader.open(
          forParquet(table.io().newInputFile(task.file())),
          ParquetReadOptions.builder(new HadoopParquetConfiguration(new Configuration(false)))
              .build());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Files that were imported into the table have no field ids. */
  static MessageType schemaOf(ParquetFileReader file, Table table) {
    MessageType schema = file.getFileMetaData().getSchema();
    String nameMapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (ParquetSchemaUtil.hasIds(schema)) {
      return schema;
    }
    return nameMapping == null
        ? ParquetSchemaUtil.addFallbackIds(schema)
        : ParquetSchemaUtil.applyNameMapping(schema, NameMappingParser.fromJson(nameMapping));
  }

  private static InputFile forParquet(org.apache.iceberg.io.InputFile file) {
    return new InputFile() {
      @Override
      public long getLength() {
        return file.getLength();
      }

      @Override
      public SeekableInputStream newStream() {
        var stream = file.newStream();
        return new DelegatingSeekableInputStream(stream) {
          @Override
          public long getPos() throws IOException {
            return stream.getPos();
          }

          @Override
          public void seek(long position) throws IOException {
            stream.seek(position);
          }
        };
      }
    };
  }
}
