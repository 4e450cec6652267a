package io.icelift.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outline of a statement in the engine's dialect: enough to tell what it does, and to which
 * table. Its expressions are left to the engine.
 */
public sealed interface Statement {

  /**
   * @param alias null if it has none
   * @param condition null for all rows
   */
  record Delete(List<String> table, @Nullable String alias, @Nullable String condition)
      implements Statement {}

  record Call(List<String> procedure, List<Argument> arguments) implements Statement {}

  /**
   * @param name in lower case; null for one that is given by position
   * @param text what it says, if it is one plain string
   */
  record Argument(@Nullable String name, String sql, @Nullable String text) {}

  record Use(List<String> name) implements Statement {}

  /** Of a table or a namespace. Its SQL says IF NOT EXISTS, whatever was written. */
  record Create(String sql) implements Statement {}

  /** An ALTER TABLE that sets a property, a write order or the key, and so can be repeated. */
  record SetOnTable() implements Statement {}

  record Other() implements Statement {}

  /** In Spark's syntax. */
  static Statement of(String sql) {
    return of(sql, SqlSyntax.SPARK);
  }

  static Statement of(String sql, SqlSyntax syntax) {
    return new StatementReader(sql, syntax).read();
  }
}
