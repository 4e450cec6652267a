package io.icelift.config;

import java.util.List;

/**
 * The {@code custom_sql} column, classified. Comments and trailing semicolons are gone; variables
 * are not yet filled in.
 */
public sealed interface CustomSql {
  /** Without its leading WHERE or AND. */
  record Condition(String sql) implements CustomSql {}

  record Query(String sql) implements CustomSql {}

  record Statements(List<String> statements) implements CustomSql {
    public Statements {
      statements = List.copyOf(statements);
    }
  }
}
