package io.icelift.trino.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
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
  public void takeOver(Session session) {
    // In two parts, or this query would find itself.
    String named =
        "strpos(query, %s || %s) > 0"
            .formatted(Sql.text(prefix.substring(0, DIGITS)), Sql.text(prefix.substring(DIGITS)));
    String tables =
        "SELECT table_name FROM %s.information_schema.tables WHERE table_schema = %s AND strpos(table_name, %s || %s) = 1"
            .formatted(
                Sql.name(catalog),
                Sql.text(schema),
                Sql.text(prefix.substring(0, DIGITS)),
                Sql.text(prefix.substring(DIGITS)));
    String doing = "look for what earlier runs left in " + catalog + "." + schema;
    if (session.count(
            doing, "SELECT count(*) FROM (" + tables + " UNION ALL " + Commits.running(named) + ")")
        == 0) {
      return;
    }
    Commits.stop(session, named);
    session
        .list(doing, tables, row -> row.getString(1))
        .forEach(name -> drop(session, table(name)));
    // One that began in the meantime has already found its table.
    Commits.stop(session, named);
  }

  static void drop(Session session, String table) {
    session.tidy("drop " + table, "DROP TABLE IF EXISTS " + table);
  }

  private String table(String name) {
    return Sql.name(new TableName(catalog, List.of(schema), name));
  }
}
