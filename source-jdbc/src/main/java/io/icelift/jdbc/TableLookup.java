package io.icelift.jdbc;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Datasource;
import io.icelift.engine.MissingTableException;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.jdbc.dialect.Catalog;
import io.icelift.jdbc.dialect.Queries;
import io.icelift.jdbc.dialect.TableInfo;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds the table that a user named: spelt exactly so, or else the only one ignoring case. */
record TableLookup(Catalog catalog, Datasource datasource, List<String> name) {
  TableLookup {
    if (name.isEmpty() || name.size() > 2) {
      throw new Problem("source_table", String.join(".", name), "write it as table or db.table.")
          .failure();
    }
  }

  static String label(Datasource datasource, List<String> name) {
    return String.join(".", name) + " in " + datasource;
  }

  String label() {
    return label(datasource, name);
  }

  TableInfo find(Queries queries) throws SQLException {
    String schema = name.size() == 2 ? name.get(0) : null;
    String table = name.get(name.size() - 1);
    Optional<TableInfo> exact = catalog.describe(queries, schema, table);
    if (exact.isPresent()) {
      return exact.get();
    }
    List<Catalog.Entry> known = catalog.list(queries, schema);
    List<Catalog.Entry> matches =
        known.stream().filter(entry -> entry.table().equalsIgnoreCase(table)).toList();
    if (matches.size() > 1) {
      String spellings =
          matches.stream()
              .map(entry -> entry.schema() + "." + entry.table())
              .sorted()
              .collect(joining(", "));
      throw refusal(
          "names several tables in "
              + datasource
              + " that differ only in case. Spell it as one of: "
              + spellings
              + ".");
    }
    if (matches.isEmpty()) {
      throw new MissingTableException(
          problem(
              "not a table or view that "
                  + datasource
                  + " can see. "
                  + (known.isEmpty()
                      ? "It sees none there: check the database or schema, here and in jdbc_url, and the user's privileges."
                      : Suggestions.forName(
                          table, known.stream().map(Catalog.Entry::table).toList()))));
    }
    return catalog
        .describe(queries, matches.get(0).schema(), matches.get(0).table())
        .orElseThrow(
            () ->
                refusal(
                    "has no column that "
                        + datasource
                        + " can see. Check its definition and the user's privileges."));
  }

  private IceliftException refusal(String message) {
    return problem(message).failure();
  }

  private Problem problem(String message) {
    return new Problem("source_table", String.join(".", name), message);
  }
}
