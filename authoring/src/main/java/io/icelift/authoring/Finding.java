package io.icelift.authoring;

import io.icelift.config.ConfigTable;
import io.icelift.error.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong with a row that is to be saved.
 *
 * @param row such as {@code ods/orders}, {@code ods} or {@code datasource crm}
 * @param column the config column or {@code options.KEY}; null if it is about no single one
 * @param message whole, with the column and its value
 */
public record Finding(String row, @Nullable String column, String message) {
  static Finding of(String row, Problem problem) {
    return new Finding(row, problem.column(), problem.toString());
  }

  /** What findings call a row. */
  public static String nameOf(ConfigTable<?> table, @Nullable String mainCode, String code) {
    return switch (table.name()) {
      case "sub" -> mainCode + "/" + code;
      case "main" -> code;
      default -> "datasource " + code;
    };
  }

  @Override
  public String toString() {
    return row + ": " + message;
  }
}
