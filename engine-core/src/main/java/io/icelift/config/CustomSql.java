package io.icelift.config;

import java.util.List;

/**
 * The {@code custom_sql} column, classified. Comments and trailing semicolons are gone; variables
 * are not yet filled in.
 */
public sealed interface CustomSql {
  /** All of it, for messages. */
  default String text() {
    if (this instanceof Statements script) {
      return String.join("; ", script.statements());
    }
    if (this instanceof Declaration tables) {
      return tables.yaml();
    }
    return this instanceof Query query ? query.sql() : ((Condition) this).sql();
  }

  /** Without its leading WHERE or AND. */
  record Condition(String sql) implements CustomSql {}

  record Query(String sql) implements CustomSql {}

  /** Tables declared in YAML, as written. It has no variables. */
  record Declaration(String yaml) implements CustomSql {}

  record Statements(List<String> statements) implements CustomSql {
    public Statements {
      statements = List.copyOf(statements);
    }
  }
}
