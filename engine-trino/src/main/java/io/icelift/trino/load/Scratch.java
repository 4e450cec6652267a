package io.icelift.trino.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.WritePermit;
import io.icelift.load.Columns;
import io.icelift.state.KeptStates;
import io.icelift.store.Digests;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.table.Commits;
import java.util.List;
import java.util.UUID;

/**
 * Where one sub-task stages its loads of one target. Every statement of a load names its scratch
 * table, so dropping that and killing what still runs ends the load, wherever its process is.
 */
public record Scratch(String catalog, String schema, String prefix) {
  private static final int DIGITS = 16;

  public static Scratch of(String schema, TaskKey task, TableName target) {
    String digest =
        Digests.sha256((target.folded() + " " + KeptStates.propertyOf(task)).getBytes(UTF_8));
    return new Scratch(
        target.catalog(), Columns.fold(schema), "stage_" + digest.substring(0, DIGITS) + "_");
  }

  /** A name that no earlier load had. */
  String newTable() {
    return table(prefix + UUID.randomUUID().toString().replace("-", ""));
  }

  /** Ends all earlier loads: none of them commits after this. */
  public void takeOver(Session session, WritePermit permit) {
    String named = namedInQuery();
    String tables =
        "SELECT table_name FROM %s.information_schema.tables WHERE table_schema = %s AND strpos(table_name, %s) = 1"
            .formatted(Sql.name(catalog), Sql.text(schema), prefixSql());
    String doing = "look for what earlier runs left in " + catalog + "." + schema;
    if (session.count(
            doing, "SELECT count(*) FROM (" + tables + " UNION ALL " + Commits.running(named) + ")")
        == 0) {
      return;
    }
    // A run that has lost its lease would end its successor's load.
    permit.check().run();
    Commits.stop(session, named);
    session
        .list(doing, tables, row -> row.getString(1))
        .forEach(name -> drop(session, table(name)));
    // One that began in the meantime has already found its table.
    Commits.stop(session, named);
  }

  /**
   * Kills what an earlier run's statements still do to the target, as Trino goes on without its
   * client. Gives the user's statement a comment by which the next run finds it in turn.
   */
  public String takeOverFor(Session session, String statement) {
    Commits.stop(session, namedInQuery());
    return statement + "\n/* " + prefix + " */";
  }

  static void drop(Session session, String table) {
    session.tidy("drop " + table, "DROP TABLE IF EXISTS " + table);
  }

  private String namedInQuery() {
    return "strpos(query, " + prefixSql() + ") > 0";
  }

  /** In two parts, or the query that looks for it would find itself. */
  private String prefixSql() {
    return Sql.text(prefix.substring(0, DIGITS)) + " || " + Sql.text(prefix.substring(DIGITS));
  }

  private String table(String name) {
    return Sql.name(new TableName(catalog, List.of(schema), name));
  }
}
