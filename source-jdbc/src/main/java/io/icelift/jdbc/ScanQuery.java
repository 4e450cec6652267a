package io.icelift.jdbc;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.jdbc.dialect.ColumnMapping;
import io.icelift.jdbc.value.InvalidValue;
import io.icelift.jdbc.value.StandardReader;
import io.icelift.jdbc.value.ValueReader;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;

/**
 * The SELECT that the splits of a scan share, and how to read its rows.
 *
 * @param table for messages
 * @param cells the select items: first those of the row, then key columns that only name a bad row
 * @param width how many of them make the row
 * @param key the positions of the primary key among the cells
 * @param flagged whether the row ends in the condition's answer. Where that is false the row is not
 *     loaded, so its invalid values do not matter.
 * @param hidesValues whether a column of the table may be masked, be it selected or not
 */
record ScanQuery(
    String table,
    String select,
    List<String> tests,
    List<Cell> cells,
    int width,
    List<Integer> key,
    boolean hasCondition,
    boolean flagged,
    boolean hidesValues)
    implements Serializable {

  /**
   * A select item.
   *
   * @param nullsInvalid whether an invalid value becomes NULL
   * @param hidden whether messages must leave its values out
   */
  record Cell(String column, Type type, ValueReader reader, boolean nullsInvalid, boolean hidden)
      implements Serializable {}

  static ScanQuery of(Filters filters, ScanRequest request) {
    MappedTable table = filters.table();
    List<MappedColumn> columns = request.columns().stream().map(table::column).toList();
    List<String> items = new ArrayList<>();
    List<Cell> cells = new ArrayList<>();
    Consumer<MappedColumn> select =
        column -> {
          ColumnMapping mapping = column.mapping();
          items.add(filters.dialect().select(mapping.sql(), mapping.reader()));
          cells.add(
              new Cell(
                  column.name(),
                  mapping.type(),
                  mapping.reader(),
                  column.nullsInvalid(),
                  table.columnOptions().hides(column.name())));
        };
    columns.forEach(select);
    // On lines of its own, in case it ends in a comment.
    String condition =
        request.condition() == null ? Filters.ALWAYS : "(\n" + request.condition() + "\n)";
    if (request.conditionAsFlag()) {
      items.add("CASE WHEN " + condition + " THEN 1 ELSE 0 END");
      cells.add(
          new Cell(
              "custom_sql",
              Types.BooleanType.get(),
              StandardReader.of(StandardReader.Getter.BOOLEAN),
              false,
              false));
    }
    int width = cells.size();
    List<Integer> key = new ArrayList<>();
    if (columns.stream()
        .anyMatch(column -> column.mapping().invalid() != null && !column.nullsInvalid())) {
      for (MappedColumn column : table.key()) {
        key.add(columns.contains(column) ? columns.indexOf(column) : cells.size());
        if (!columns.contains(column)) {
          select.accept(column);
        }
      }
    }
    return new ScanQuery(
        table.label(),
        "SELECT "
            + (items.isEmpty() ? "1" : String.join(", ", items))
            + " FROM "
            + table.info().sql(),
        List.of(
            filters.exactly(request.window()),
            filters.atLeast(request.hint()),
            request.conditionAsFlag() ? Filters.ALWAYS : condition),
        List.copyOf(cells),
        width,
        List.copyOf(key),
        request.condition() != null,
        request.conditionAsFlag(),
        !table.columnOptions().masks().isEmpty());
  }

  String sql(String range) {
    return select + Filters.where(Stream.concat(Stream.of(range), tests.stream()).toList());
  }

  /** The failure for an invalid value in the current row. */
  IceliftException refusal(ResultSet results, int position, InvalidValue value)
      throws SQLException {
    List<String> keyValues = new ArrayList<>();
    for (int at : key) {
      keyValues.add(cells.get(at).column() + " = " + shown(results, at));
    }
    Cell cell = cells.get(position);
    List<String> remedies = new ArrayList<>(List.of("Correct it in the source"));
    if (cell.type().typeId() != Type.TypeID.STRING) {
      remedies.add("keep its text with column_types: {" + cell.column() + ": string}");
    }
    if (!key.contains(position)) {
      remedies.add("load it as NULL with invalid_values: set_null");
    }
    return new IceliftException(
        Fault.DATA,
        "Column "
            + cell.column()
            + " of "
            + table
            + " holds "
            + (cell.hidden()
                ? "an invalid value, not shown because of the mask"
                : value.getMessage())
            + (key.isEmpty() ? "" : ", in the row with " + String.join(", ", keyValues))
            + ". "
            + String.join(", or ", remedies)
            + (key.contains(position)
                ? "; invalid_values: set_null does not apply to a primary key."
                : "."));
  }

  /** Without the value that the server could not work with, if that may be a masked one. */
  SQLException showable(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    return hidesValues && mayQuoteValue(state, String.valueOf(failure.getMessage()))
        ? new SQLException(
            "the server refused a value, SQLSTATE "
                + state
                + (failure.getErrorCode() == 0 ? "" : ", error " + failure.getErrorCode())
                + ". Its message is left out because of the mask",
            state,
            failure.getErrorCode())
        : failure;
  }

  /** Data exceptions, what a stored function raises, and some of MySQL's unclassified errors. */
  private static boolean mayQuoteValue(String state, String message) {
    return Stream.of("22", "45", "P0").anyMatch(state::startsWith)
        || (state.equals("HY000") && message.contains("'"));
  }

  private String shown(ResultSet results, int position) throws SQLException {
    Cell cell = cells.get(position);
    if (cell.hidden()) {
      return Secrets.MASK;
    }
    try {
      Object value = cell.reader().read(results, position + 1);
      return value instanceof ByteBuffer bytes
          ? "0x" + HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
          : Transforms.identity().toHumanString(cell.type(), value);
    } catch (InvalidValue e) {
      return "an invalid value";
    }
  }
}
