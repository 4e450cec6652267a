package io.icelift.jdbc.dialect;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks tables up. A null schema stands for wherever the connection finds unqualified names. */
public interface Catalog {
  /** The table or view of exactly this name. */
  Optional<TableInfo> describe(Queries queries, @Nullable String schema, String table)
      throws SQLException;

  /** Schema and name of each table and view in the schemas that match, ignoring case. */
  List<Entry> list(Queries queries, @Nullable String schema) throws SQLException;

  record Entry(@Nullable String schema, String table) {}
}
