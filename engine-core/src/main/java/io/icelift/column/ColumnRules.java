package io.icelift.column;

import io.icelift.engine.RowCursor;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What a load does to the rows that it has read, before {@code column_types}.
 *
 * @param masks by column as the source or query spells it, whether that is read or left out
 * @param key null unless a mask is a hash
 */
public record ColumnRules(Map<String, Mask> masks, @Nullable MaskKey key, List<AddedColumn> added)
    implements Serializable {
  public static final ColumnRules NONE = new ColumnRules(Map.of(), null, List.of());

  public ColumnRules {
    masks = Map.copyOf(masks);
    added = List.copyOf(added);
  }

  /** Whether a message must not quote a value that has not been through these rules. */
  public boolean hidesValues() {
    return !masks.isEmpty();
  }

  public Optional<AddedColumn> added(String name) {
    return added.stream().filter(column -> column.name().equals(name)).findFirst();
  }

  /** The columns read, masked ones with their new type, and then the added ones. */
  public Schema applyTo(Schema read) {
    List<NestedField> columns = new ArrayList<>(read.columns().stream().map(this::masked).toList());
    int id = read.highestFieldId();
    for (AddedColumn column : added) {
      columns.add(NestedField.required(++id, column.name(), column.type()));
    }
    return new Schema(columns);
  }

  /**
   * Rows under these rules.
   *
   * @param read the columns of the clear rows
   * @param wanted which of those and of the added ones to give
   * @param flagged whether the rows end in one more cell, which stays
   */
  public RowCursor applyTo(RowCursor clear, Schema read, List<String> wanted, boolean flagged) {
    List<RuledCursor.Cell> cells = new ArrayList<>();
    for (String name : wanted) {
      cells.add(
          added(name)
              .map(column -> RuledCursor.Cell.constant(column.value()))
              .orElseGet(() -> cellOf(read, name)));
    }
    if (flagged) {
      cells.add(RuledCursor.Cell.copied(read.columns().size()));
    }
    return new RuledCursor(clear, cells);
  }

  /** One line for each rule. */
  public List<String> describe() {
    return Stream.concat(
            new TreeMap<>(masks)
                .entrySet().stream().map(mask -> "mask " + mask.getKey() + ": " + mask.getValue()),
            added.stream()
                .map(
                    column ->
                        "add " + column.name() + " (" + column.type() + ") = " + column.text()))
        .toList();
  }

  private RuledCursor.Cell cellOf(Schema read, String name) {
    NestedField column = read.asStruct().field(name);
    int position = read.columns().indexOf(column);
    Mask mask = masks.get(name);
    return mask == null
        ? RuledCursor.Cell.copied(position)
        : new RuledCursor.Cell(position, new Masker(mask, column.type(), key), null);
  }

  private NestedField masked(NestedField column) {
    Mask mask = masks.get(column.name());
    if (mask == null) {
      return column;
    }
    return NestedField.builder()
        .withId(column.fieldId())
        .withName(column.name())
        .isOptional(column.isOptional() || !mask.givesText())
        .ofType(mask.givesText() ? Types.StringType.get() : column.type())
        .withDoc(column.doc())
        .build();
  }
}
