package io.icelift.check;

import io.icelift.config.Cells;
import io.icelift.config.Check;
import io.icelift.config.TableName;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import io.icelift.watermark.Mark;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Fits checks to a table, so that one that cannot be answered is refused before a row is read.
 *
 * @param fill fills in a query's variables, or throws an {@link IllegalArgumentException}
 */
record CheckBinder(TableName table, Schema columns, UnaryOperator<String> fill) {

  /** With the table's spelling of columns, values in their plainest form, and no variables. */
  Check bind(Check check) {
    try {
      return new Check(check.name(), bind(check.rule()), check.severity());
    } catch (IllegalArgumentException e) {
      throw new Problem("options.checks", check.name(), String.valueOf(e.getMessage())).failure();
    }
  }

  private Check.Rule bind(Check.Rule rule) {
    if (rule instanceof Check.NotNull notNull) {
      return new Check.NotNull(column(notNull.column()).name());
    }
    if (rule instanceof Check.Unique unique) {
      return new Check.Unique(unique.columns().stream().map(this::comparable).distinct().toList());
    }
    if (rule instanceof Check.AcceptedValues accepted) {
      NestedField column = column(accepted.column());
      return new Check.AcceptedValues(
          column.name(), accepted.values().stream().map(text -> value(text, column)).toList());
    }
    if (rule instanceof Check.Freshness freshness) {
      NestedField column = column(freshness.column());
      if (Mark.Kind.of(column.type()).filter(kind -> kind != Mark.Kind.INTEGER).isEmpty()) {
        throw wrongType(column, "Choose a date or timestamp column");
      }
      return new Check.Freshness(column.name(), freshness.maxAge());
    }
    return rule instanceof Check.Sql sql ? new Check.Sql(fill.apply(sql.query())) : rule;
  }

  private NestedField column(String name) {
    return Columns.require(columns, name, "options.checks", table.toString());
  }

  private String comparable(String name) {
    NestedField column = column(name);
    if (column.type().isNestedType()) {
      throw wrongType(column, "Choose plain columns");
    }
    return column.name();
  }

  private static String value(String text, NestedField column) {
    Type type = column.type();
    String trimmed = Cells.trim(text);
    try {
      return switch (type.typeId()) {
        case STRING -> text;
        case BOOLEAN -> Boolean.toString(Cells.flag(trimmed));
        case INTEGER -> Integer.toString(Integer.parseInt(trimmed));
        case LONG -> Long.toString(Long.parseLong(trimmed));
        case DECIMAL -> decimal(trimmed, (Types.DecimalType) type);
        case DATE -> LocalDate.parse(trimmed).toString();
        default -> throw wrongType(column, "Choose text, an exact number, a boolean or a date");
      };
    } catch (NumberFormatException | DateTimeException e) {
      throw new IllegalArgumentException(
          "'" + text + "' is no value of " + column.name() + ", which is " + type + ". Correct it.",
          e);
    }
  }

  private static String decimal(String text, Types.DecimalType type) {
    BigDecimal number = new BigDecimal(text).stripTrailingZeros();
    if (number.scale() > type.scale()
        || (number.signum() != 0
            && (long) number.precision() - number.scale() > type.precision() - type.scale())) {
      throw new NumberFormatException("too many digits");
    }
    return number.toPlainString();
  }

  private static IllegalArgumentException wrongType(NestedField column, String remedy) {
    return new IllegalArgumentException(
        column.name() + " is " + column.type() + ". " + remedy + ", or write an sql check.");
  }
}
