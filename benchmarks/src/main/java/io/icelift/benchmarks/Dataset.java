package io.icelift.benchmarks;

import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** A source database. It is filled once, and kept for as long as its server's data is. */
record Dataset(String name, Server server, List<SourceTable> tables) {
  private static final LocalDateTime START = LocalDateTime.of(2020, 1, 1, 0, 0);
  private static final int SECONDS_PER_YEAR = 365 * 86_400;
  private static final int STATEMENT_CHARACTERS = 2 << 20;

  ScratchDatabase open() {
    ScratchDatabase database = server.keptDatabase("benchmark_" + name);
    database.execute("CREATE TABLE IF NOT EXISTS filled (name VARCHAR(50))");
    Set<String> filled = Set.copyOf(database.query("SELECT name FROM filled"));
    tables.stream()
        .filter(table -> !filled.contains(table.name()))
        .forEach(table -> fill(database, table));
    return database;
  }

  /**
   * Changes a scattered share of every table's rows, at times spread over one new day.
   *
   * @return a time after which just these rows were updated
   */
  String change(int percent, boolean alsoDeletes) {
    ScratchDatabase database = open();
    LocalDate day =
        tables.stream()
            .map(
                table ->
                    LocalDate.parse(
                        database
                            .query("SELECT MAX(updated_at) FROM " + table.name())
                            .get(0)
                            .substring(0, 10)))
            .max(Comparator.naturalOrder())
            .orElseThrow()
            .plusDays(1);
    database.execute(
        tables.stream()
            .flatMap(table -> changes(table, day, percent, alsoDeletes))
            .toArray(String[]::new));
    return day + " 00:00:00";
  }

  private Stream<String> changes(
      SourceTable table, LocalDate day, int percent, boolean alsoDeletes) {
    String mixed =
        table.number()
            + " * 7919"
            + (table.key().size() > 1 ? " + " + table.key().get(1) + " * 104729" : "");
    String draw = "MOD(" + mixed + " + " + day.toEpochDay() * 613 + ", 10007)";
    String second = "(1 + MOD(" + mixed + ", 86399))";
    String time =
        "TIMESTAMP '"
            + day
            + " 00:00:00' + "
            + (server == Server.MYSQL
                ? "INTERVAL " + second + " SECOND"
                : second + " * INTERVAL '1 second'");
    String update =
        "UPDATE "
            + table.name()
            + " SET amount = amount + 1, updated_at = "
            + time
            + " WHERE "
            + draw
            + " < "
            + percent * 100;
    return alsoDeletes
        ? Stream.of(update, "DELETE FROM " + table.name() + " WHERE " + draw + " > 9996")
        : Stream.of(update);
  }

  private void fill(ScratchDatabase database, SourceTable table) {
    String name = table.name();
    Random random = new Random(1);
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS " + name);
      statement.execute(
          "CREATE TABLE "
              + name
              + " ("
              + table.columns()
              + ", updated_at "
              + (server == Server.MYSQL ? "DATETIME" : "TIMESTAMP")
              + " NOT NULL, PRIMARY KEY ("
              + String.join(", ", table.key())
              + "))");
      StringBuilder values = new StringBuilder();
      for (Iterator<? extends List<?>> rows = table.rows().get().iterator(); rows.hasNext(); ) {
        values.append(values.isEmpty() ? "(" : ", (");
        rows.next()
            .forEach(
                cell ->
                    values
                        .append(cell == null || cell instanceof Number ? cell : "'" + cell + "'")
                        .append(','));
        values
            .append('\'')
            .append(START.plusSeconds(random.nextInt(SECONDS_PER_YEAR)))
            .append("')");
        if (values.length() > STATEMENT_CHARACTERS || !rows.hasNext()) {
          statement.execute("INSERT INTO " + name + " VALUES " + values);
          values.setLength(0);
        }
      }
      statement.execute("CREATE INDEX " + name + "_updated ON " + name + " (updated_at)");
      statement.execute((server == Server.MYSQL ? "ANALYZE TABLE " : "VACUUM ANALYZE ") + name);
      statement.execute("INSERT INTO filled VALUES ('" + name + "')");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
