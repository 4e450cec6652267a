package io.icelift.lake.schema;

import io.icelift.lake.declared.TypeText;
import io.icelift.load.Columns;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** What Iceberg would commit, although readers could not open the table afterwards. */
final class Readability {
  private static final Set<Type.TypeID> NOT_IN_SPARK =
      Set.of(Type.TypeID.TIME, Type.TypeID.TIMESTAMP_NANO);

  private Readability() {}

  /** Why the table cannot have this schema and these partition specs, old ones included. */
  static Optional<String> problem(Schema before, Schema after, Collection<PartitionSpec> specs) {
    for (NestedField column : after.columns()) {
      if (MetadataColumns.isMetadataColumn(Columns.fold(column.name()))
          && Columns.find(before, column.name()).isEmpty()) {
        return Optional.of(
            "Iceberg keeps the name " + column.name() + " for a metadata column. Choose another.");
      }
    }
    for (PartitionSpec spec : specs) {
      for (PartitionField field : spec.fields()) {
        NestedField column = after.findField(field.name());
        if (column != null && column.fieldId() != field.sourceId() && !field.transform().isVoid()) {
          return Optional.of(
              "A partition field of the table is or was named "
                  + field.name()
                  + ", and with a column of that name no one could read it. Choose another.");
        }
      }
    }
    return Optional.empty();
  }

  /** Says which column keeps Spark from opening a table. */
  static Optional<String> obstacleToSpark(Schema schema) {
    return Fields.all(schema)
        .filter(field -> NOT_IN_SPARK.contains(field.type().typeId()))
        .findFirst()
        .map(
            field ->
                "Spark cannot read a table with a "
                    + TypeText.of(field.type())
                    + " column, as "
                    + schema.findColumnName(field.fieldId())
                    + " is.");
  }
}
