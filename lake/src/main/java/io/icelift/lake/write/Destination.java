package io.icelift.lake.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.config.TaskKey;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.DefaultedRow;
import io.icelift.lake.schema.Defaults;
import io.icelift.load.Columns;
import java.io.Serializable;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/**
 * Where a load's tasks write.
 *
 * @param columns the loaded columns with the table's types and ids. Other columns get their
 *     default, or are left out of the files, which makes them NULL.
 * @param owner ends the name of each file, so that sub-tasks sharing a table know their own
 */
public record Destination(Table table, Schema columns, String loadId, String owner)
    implements Serializable {
  public static final String NOBODY = "maintenance";

  private static final Pattern OWNED = Pattern.compile("-(\\p{XDigit}{16})\\.parquet$");

  /** Takes the table as it will be when the load is published. */
  public static Destination of(Table table, List<String> columns, TaskKey task) {
    Schema loaded = Columns.project(Defaults.schemaOf(table), columns);
    Destination destination =
        new Destination(table, loaded, UUID.randomUUID().toString(), ownerOf(task));
    Schema stored = destination.storedColumns();
    for (var field : table.spec().fields()) {
      if (!field.transform().isVoid() && stored.findField(field.sourceId()) == null) {
        throw new IceliftException(
            Fault.DATA,
            table.name()
                + " is partitioned by "
                + table.schema().findColumnName(field.sourceId())
                + ", and this load does not give that column. Load it, or change partition_by.");
      }
    }
    return destination;
  }

  /** What a data file holds: the loaded columns, then those that their defaults fill. */
  Schema storedColumns() {
    return DefaultedRow.columns(Defaults.schemaOf(table), columns);
  }

  /** The owner of a file, as its name tells; {@link #NOBODY} if another writer made it. */
  public static String ownerOf(DataFile file) {
    Matcher name = OWNED.matcher(file.location());
    return name.find() ? name.group(1) : NOBODY;
  }

  /** What ends the names of the files that a sub-task writes. */
  public static String ownerOf(TaskKey task) {
    byte[] name = task.toString().toLowerCase(Locale.ROOT).getBytes(UTF_8);
    return HexFormat.of().toHexDigits(Bytes.hash(name, 0, name.length));
  }
}
