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

  /** Its conditions are in the engine's syntax. */
  record Lake(TableName name, SqlSyntax syntax) implements SourceRef {

    @Override
    public String toString() {
      return name.toString();
    }
  }
}
