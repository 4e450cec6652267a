package io.icelift.config;

import io.icelift.sql.SqlSyntax;
import java.util.List;

/** What {@code source_table} names. */
public sealed interface SourceRef {
  /** How a condition on this source is written. */
  SqlSyntax syntax();

  /** A table or view in a datasource; {@code name} is {@code [table]} or {@code [db, table]}. */
  record Database(Datasource datasource, List<String> name) implements SourceRef {
    public Database {
      name = List.copyOf(name);
    }

    @Override
    public SqlSyntax syntax() {
      return datasource.syntax();
    }

    @Override
    public String toString() {
      return datasource.name() + "." + String.join(".", name);
    }
  }

  /**
   * Tables of one shape, each of which may be in any of the datasources.
   *
   * @param pattern {@code source_db} and {@code source_table} as typed
   */
  record Sharded(String pattern, List<Datasource> datasources, List<List<String>> tables)
      implements SourceRef {
    public Sharded {
      datasources = List.copyOf(datasources);
      tables = List.copyOf(tables);
      if (datasources.stream().map(Datasource::syntax).distinct().count() > 1) {
        throw new IllegalArgumentException(
            "covers databases of different kinds. Narrow the pattern, or load each kind in a sub-task of its own.");
      }
    }

    @Override
    public SqlSyntax syntax() {
      return datasources.get(0).syntax();
    }

    @Override
    public String toString() {
      return pattern;
    }
  }

  /** Its conditions are in the engine's syntax. */
  record Lake(TableName name, SqlSyntax syntax) implements SourceRef {

    @Override
    public String toString() {
      return name.toString();
    }
  }
}
