package io.icelift.evolution;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.TableName;
import io.icelift.config.TaskOptions;
import io.icelift.engine.TableShape;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Matches incoming columns to a table's by name, and changes the table as far as is allowed. */
public final class SchemaEvolution {
  /**
   * Marks a table whose identifier fields Icelift chose, and so drops when they stop being true.
   */
  public static final String KEY_FROM_SOURCE = "icelift.key-from-source";

  private final Schema current;
  private final TableShape shape;
  private final TableName table;
  private final Subject subject;
  private final List<String> steps;
  private final boolean managed;
  private final boolean evolves;
  private @Nullable UpdateSchema update;

  /**
   * The table to change.
   *
   * @param schema with its defaults
   * @param typeText writes a type as a table's YAML file does
   */
  public record Subject(
      TableName name,
      Schema schema,
      Map<String, String> properties,
      Supplier<UpdateSchema> newUpdate,
      Function<Type, String> typeText) {}

  private SchemaEvolution(Subject subject, TableShape shape, List<String> steps) {
    this.current = subject.schema();
    this.managed = Managed.isManaged(subject.properties());
    this.evolves = !managed && shape.drift() == TaskOptions.SchemaDrift.EVOLVE;
    this.shape = shape;
    this.table = subject.name();
    this.subject = subject;
    this.steps = steps;
  }

  /** Only the key is required, so that the source may later drop any other column or NOT NULL. */
  public static Schema forNewTable(TableShape shape) {
    List<NestedField> key =
        shape.key().stream()
            .map(name -> Columns.find(shape.columns(), name).orElseThrow())
            .toList();
    Set<Integer> identifiers =
        key.stream().allMatch(SchemaEvolution::canIdentify)
            ? key.stream().map(NestedField::fieldId).collect(toSet())
            : Set.of();
    return new Schema(
        shape.columns().columns().stream()
            .map(
                column ->
                    NestedField.from(column)
                        .ofType(storable(column.name(), column.type()))
                        .isOptional(!identifiers.contains(column.fieldId()))
                        .build())
            .toList(),
        identifiers);
  }

  /**
   * The uncommitted change, if any. Adds to {@code steps} what it changes, and what it lets stand.
   */
  public static Optional<UpdateSchema> plan(Subject subject, TableShape shape, List<String> steps) {
    SchemaEvolution evolution = new SchemaEvolution(subject, shape, steps);
    if (!evolution.managed
        && (shape.rebuilds() || subject.properties().containsKey(KEY_FROM_SOURCE))) {
      evolution.resetKey();
    }
    evolution.struct(null, evolution.current.asStruct(), shape.columns().asStruct());
    return Optional.ofNullable(evolution.update);
  }

  private UpdateSchema update() {
    if (update == null) {
      update = subject.newUpdate().get();
    }
    return update;
  }

  private void resetKey() {
    Set<String> key = shape.key().stream().map(Columns::fold).collect(toSet());
    Set<String> identifiers = current.identifierFieldNames();
    boolean holds =
        identifiers.stream().map(Columns::fold).collect(toSet()).equals(key)
            && identifiers.stream()
                .allMatch(
                    name ->
                        fits(
                            current.findType(name),
                            Columns.find(shape.columns(), name).orElseThrow().type()));
    if (!identifiers.isEmpty() && !holds) {
      update().setIdentifierFields(List.of());
      identifiers.stream()
          .filter(
              name ->
                  Columns.find(shape.columns(), name)
                      .filter(column -> fits(current.findType(name), column.type()))
                      .isPresent())
          .forEach(update()::makeColumnOptional);
      steps.add(
          "Dropped the identifier fields "
              + new TreeSet<>(identifiers)
              + ": they are not the key any more.");
    }
  }

  private void struct(
      @Nullable String parent, Types.StructType present, Types.StructType incoming) {
    for (NestedField column : incoming.fields()) {
      Optional<NestedField> match = Columns.find(present, column.name());
      String path = path(parent, match.orElse(column));
      if (match.isEmpty() && managed) {
        undeclared(path, present, incoming, column);
      } else if (match.isEmpty()) {
        if (parent != null && shape.drift() == TaskOptions.SchemaDrift.IGNORE) {
          steps.add("Left out the new field " + path + " (schema_drift: ignore).");
        } else if (permits("has a new column " + path, "Left out the new column " + path)) {
          update().addColumn(parent, column.name(), storable(path, column.type()), column.doc());
          steps.add("Added column " + path + " (" + column.type() + ").");
        }
      } else if (parent == null
          && shape.rebuilds()
          && evolves
          && !fits(match.get().type(), column.type())) {
        update()
            .deleteColumn(path)
            .addColumn(null, path, storable(path, column.type()), column.doc());
        steps.add(
            "Changed column "
                + path
                + " from "
                + match.get().type()
                + " to "
                + column.type()
                + ".");
      } else {
        type(path, match.get().type(), column.type());
      }
    }
    for (NestedField column : present.fields()) {
      if (Columns.find(incoming, column.name()).isEmpty()) {
        unfed(path(parent, column), column);
      }
    }
  }

  private void type(String path, Type present, Type incoming) {
    if (present.isStructType() && incoming.isStructType()) {
      struct(path, present.asStructType(), incoming.asStructType());
    } else if (present.isListType() && incoming.isListType()) {
      type(
          path + ".element",
          present.asListType().elementType(),
          incoming.asListType().elementType());
    } else if (present.isMapType() && incoming.isMapType()) {
      type(path + ".key", present.asMapType().keyType(), incoming.asMapType().keyType());
      type(path + ".value", present.asMapType().valueType(), incoming.asMapType().valueType());
    } else if (widens(present, incoming)) {
      if (permits(
          "has widened column " + path + " from " + present + " to " + incoming,
          "Kept column " + path + " as " + present + ", checking that each value fits")) {
        update().updateColumn(path, incoming.asPrimitiveType());
        steps.add("Widened column " + path + " from " + present + " to " + incoming + ".");
      }
    } else if (!Conversions.isImplicit(incoming, present)) {
      throw new IceliftException(
          Fault.DATA,
          "Column "
              + path
              + " comes as "
              + incoming
              + " but is "
              + present
              + " in "
              + table
              + ". Convert it with the option column_types: {"
              + path
              + ": "
              + optionName(present)
              + (managed
                  ? "}, or declare a column of the new type in the table's YAML file."
                  : "}, or run with --full-refresh to rebuild the table with the new type."));
    }
  }

  /** Leaves out a column that a managed table does not have. */
  private void undeclared(
      String path, Types.StructType present, Types.StructType incoming, NestedField column) {
    for (NestedField renamed : present.fields()) {
      if (!Managed.isDeprecated(renamed)
          && Columns.find(incoming, renamed.name()).isEmpty()
          && Managed.list(subject.properties(), Managed.FORMER_NAMES + renamed.fieldId())
              .anyMatch(column.name()::equalsIgnoreCase)) {
        throw new IceliftException(
            Fault.CONFIG,
            "Column %s was renamed to %s in %s, and this load would leave it empty. Load it under the new name, with a custom_sql like SELECT *, %s AS %s FROM ${source}, or list it in exclude_columns."
                .formatted(path, renamed.name(), table, column.name(), renamed.name()));
      }
    }
    if (Columns.find(present, Managed.DEPRECATED_PREFIX + column.name()).isEmpty()) {
      permits(
          "has a new column " + path,
          "Left out the new column " + path + " (" + subject.typeText().apply(column.type()) + ")");
    }
  }

  private void unfed(String path, NestedField column) {
    boolean hasDefault = column.writeDefault() != null;
    if (shape.loadedBefore().contains(Columns.fold(path))) {
      if (shape.drift() == TaskOptions.SchemaDrift.FAIL) {
        throw drift("has lost column " + path);
      }
      steps.add(
          "Column "
              + path
              + " does not come any more: it stays, and is "
              + (hasDefault ? "its default" : "NULL")
              + " in rows loaded from now on.");
    }
    if (column.isRequired() && !hasDefault) {
      boolean identifies =
          current.identifierFieldIds().contains(column.fieldId()) && !shape.rebuilds();
      if (identifies || !evolves) {
        throw new IceliftException(
            Fault.DATA,
            "Column "
                + path
                + " is required in "
                + table
                + ", and this load does not give it. Load it, or "
                + (managed
                    ? "give it a default in the table's YAML file."
                    : "run with --full-refresh and schema_drift: evolve."));
      }
      update().makeColumnOptional(path);
      steps.add("Made column " + path + " optional.");
    }
  }

  private boolean permits(String difference, String ignored) {
    if (shape.drift() == TaskOptions.SchemaDrift.FAIL) {
      throw drift(difference);
    }
    if (!evolves) {
      steps.add(
          ignored
              + (managed
                  ? ": only its YAML file changes this table."
                  : " (schema_drift: ignore)."));
    }
    return evolves;
  }

  private IceliftException drift(String difference) {
    return new IceliftException(
        Fault.DATA,
        "The source of "
            + table
            + " "
            + difference
            + ", and schema_drift is fail. "
            + (managed
                ? "Follow it in the table's YAML file"
                : "Run once with schema_drift: evolve")
            + ", or set it to ignore.");
  }

  /** Whether a column may go from one type to a different one with no file rewritten. */
  public static boolean widens(Type from, Type to) {
    return !from.equals(to)
        && to.isPrimitiveType()
        && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
  }

  /** Whether a column can be, or become, just what the incoming values need. */
  private static boolean fits(Type present, Type incoming) {
    if (incoming.isPrimitiveType()) {
      return incoming.typeId() == Type.TypeID.UNKNOWN
          || TypeUtil.isPromotionAllowed(present, incoming.asPrimitiveType());
    }
    List<NestedField> fields = incoming.asNestedType().fields();
    return present.typeId() == incoming.typeId()
        && fields.stream()
            .allMatch(
                field ->
                    Columns.find(Types.StructType.of(present.asNestedType().fields()), field.name())
                        .map(old -> fits(old.type(), field.type()))
                        .orElse(true));
  }

  private static boolean canIdentify(NestedField column) {
    Type.TypeID type = column.type().typeId();
    return column.isRequired()
        && column.type().isPrimitiveType()
        && type != Type.TypeID.FLOAT
        && type != Type.TypeID.DOUBLE;
  }

  /** The type with everything inside it optional. */
  private static Type storable(String path, Type type) {
    return switch (type.typeId()) {
      case UNKNOWN ->
          throw new IceliftException(
              Fault.CONFIG,
              "Column "
                  + path
                  + " is always NULL, so it has no type. Write CAST(NULL AS STRING), or another type.");
      case STRUCT ->
          Types.StructType.of(
              type.asStructType().fields().stream()
                  .map(
                      field ->
                          NestedField.from(field)
                              .asOptional()
                              .ofType(storable(path, field.type()))
                              .build())
                  .toList());
      case LIST ->
          Types.ListType.ofOptional(
              type.asListType().elementId(), storable(path, type.asListType().elementType()));
      case MAP -> {
        Types.MapType map = type.asMapType();
        yield Types.MapType.ofOptional(
            map.keyId(),
            map.valueId(),
            storable(path, map.keyType()),
            storable(path, map.valueType()));
      }
      default -> type;
    };
  }

  private static String optionName(Type type) {
    if (type instanceof Types.TimestampType timestamp) {
      return timestamp.shouldAdjustToUTC() ? "timestamp" : "timestamp_ntz";
    }
    return type instanceof Types.DecimalType ? "\"" + type + "\"" : type.toString();
  }

  private static String path(@Nullable String parent, NestedField column) {
    return parent == null ? column.name() : parent + "." + column.name();
  }
}
