package io.icelift.jdbc.dialect;

import io.icelift.sql.SqlSyntax;
import java.math.BigDecimal;
import java.util.function.UnaryOperator;

/**
 * How a value of a column becomes the bound of a key range, so that the server compares it in the
 * column's own order.
 *
 * @param sql selects the value as text
 * @param literal makes a literal of that text
 */
public record KeyLiteral(String sql, UnaryOperator<String> literal) {
  static KeyLiteral number(String sql) {
    return new KeyLiteral(sql, text -> new BigDecimal(text).toPlainString());
  }

  /** A string literal, which the server converts to the column's type. */
  static KeyLiteral quoted(String sql, SqlSyntax syntax) {
    return new KeyLiteral(sql, syntax::quoteText);
  }
}
