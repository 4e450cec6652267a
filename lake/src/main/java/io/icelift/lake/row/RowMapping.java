package io.icelift.lake.row;

import io.icelift.config.TaskOptions;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.TableShape;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * How incoming rows become a target's. The three schemas have the same columns in the same order.
 *
 * @param incoming with the types that are read
 * @param declared with the types that {@code column_types} asks for
 * @param target with the target's types and field ids
 * @param key the columns that name a row in a message
 * @param nullsInvalid whether a value that cannot be converted becomes NULL
 */
public record RowMapping(
    String table,
    Schema incoming,
    Schema declared,
    Schema target,
    List<String> key,
    ZoneId zone,
    boolean nullsInvalid,
    @Nullable RowScope scope)
    implements Serializable {

  public RowMapping {
    key = List.copyOf(key);
    for (int i = 0; i < incoming.columns().size(); i++) {
      NestedField from = incoming.columns().get(i);
      Type to = declared.columns().get(i).type();
      if (!from.type().equals(to) && ValueConversions.explicit(from.type(), to, zone).isEmpty()) {
        throw new Problem(
                "options.column_types." + from.name(),
                to.toString(),
                "there is no conversion from " + from.type() + ". Convert it in a query.")
            .failure();
      }
    }
  }

  /** Takes the plan's columns as the target has them. */
  public static RowMapping of(LoadPlan plan, Schema target, ZoneId zone, @Nullable RowScope scope) {
    TableShape shape = plan.schemaChange().shape();
    List<String> columns = Columns.names(plan.columns());
    return new RowMapping(
        plan.target().name().toString(),
        plan.columns(),
        Columns.project(shape.columns(), columns),
        target,
        shape.key().stream().filter(columns::contains).toList(),
        zone,
        plan.invalidValues() == TaskOptions.InvalidValues.SET_NULL,
        scope);
  }

  /** For rows that have only these columns and are never written. */
  public RowMapping only(List<String> columns) {
    return new RowMapping(
        table,
        Columns.project(incoming, columns),
        Columns.project(declared, columns),
        Columns.project(target, columns),
        key.stream().filter(columns::contains).toList(),
        zone,
        nullsInvalid,
        null);
  }
}
