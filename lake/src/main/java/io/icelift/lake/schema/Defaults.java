package io.icelift.lake.schema;

import io.icelift.evolution.Managed;
import io.icelift.lake.declared.DefaultText;
import java.time.ZoneOffset;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Where a table keeps its columns' defaults: in the schema from format version 3 on, and before
 * that in properties, since a writer that knows only version 2 would drop them from the schema.
 */
public final class Defaults {
  /** With a field id. */
  static final String PROPERTY = Managed.DEFAULT;

  static final int FIRST_NATIVE_VERSION = 3;

  private Defaults() {}

  /** The table's schema, with every default as a write default. */
  public static Schema schemaOf(Table table) {
    Map<String, String> properties = table.properties();
    if (properties.keySet().stream().noneMatch(key -> key.startsWith(PROPERTY))) {
      return table.schema();
    }
    return Fields.rewrite(
        table.schema(),
        field -> {
          String text = properties.get(PROPERTY + field.fieldId());
          return text == null
              ? field
              : NestedField.from(field)
                  .withWriteDefault(DefaultText.parse(text, field.type(), ZoneOffset.UTC))
                  .build();
        });
  }
}
