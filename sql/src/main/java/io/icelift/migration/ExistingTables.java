package io.icelift.migration;

import static java.util.Objects.requireNonNull;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.ConfigDatabase;
import io.icelift.store.ConfigDialect;
import io.icelift.store.SqlErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Adopts config tables that were made by hand: adds the columns that they lack, and changes nothing
 * else.
 */
final class ExistingTables {
  private static final String SCRIPT = "/" + ConfigSchema.LOCATION + "/V1__config_tables.sql";
  private static final Pattern TABLE =
      Pattern.compile("(?s)CREATE TABLE IF NOT EXISTS (\\w+) \\((.*?)\\R\\)");
  private static final Pattern COLUMN = Pattern.compile("(?m)^ +(([a-z_]+) .*),$");

  private record Column(String table, String name, String definition) {}

  private ExistingTables() {}

  /** Returns the added columns, as {@code table.column}. */
  static List<String> adopt(ConfigDatabase database, Map<String, String> placeholders)
      throws SQLException {
    try (Connection connection = database.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      List<Column> missing = missingColumns(statement);
      for (Column column : missing) {
        if (column.definition().contains(" NOT NULL ")) {
          throw new IceliftException(
              Fault.USAGE,
              "The existing table "
                  + column.table()
                  + " has no column "
                  + column.name()
                  + ", so its rows cannot be told apart. Add and fill that column, or rename the table.");
        }
      }
      boolean mysql = database.dialect() == ConfigDialect.MYSQL;
      for (Column column : missing) {
        String definition = column.definition();
        for (String type : List.of("name", "text")) {
          // The table's own character set may not hold every name.
          definition =
              definition.replace(
                  "{{" + type + "}}",
                  placeholders.get(type) + (mysql ? " CHARACTER SET utf8mb4" : ""));
        }
        statement.execute("ALTER TABLE " + column.table() + " ADD COLUMN " + definition);
      }
      return missing.stream().map(column -> column.table() + "." + column.name()).toList();
    }
  }

  private static List<Column> missingColumns(Statement statement) throws SQLException {
    List<Column> missing = new ArrayList<>();
    Matcher table = TABLE.matcher(script());
    while (table.find()) {
      Set<String> present = columnsOf(table.group(1), statement);
      Matcher column = COLUMN.matcher(table.group(2));
      while (!present.isEmpty() && column.find()) {
        if (!present.contains(column.group(2))) {
          missing.add(new Column(table.group(1), column.group(2), column.group(1)));
        }
      }
    }
    return missing;
  }

  /**
   * Empty if there is no such table. Asked by a query, so that names resolve as they will in a run.
   */
  private static Set<String> columnsOf(String table, Statement statement) throws SQLException {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    try (ResultSet rows = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        names.add(rows.getMetaData().getColumnName(i));
      }
    } catch (SQLException e) {
      if (!SqlErrors.isMissingTableOrColumn(e)) {
        throw e;
      }
    }
    return names;
  }

  private static String script() {
    try (InputStream script = requireNonNull(ExistingTables.class.getResourceAsStream(SCRIPT))) {
      return new String(script.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
