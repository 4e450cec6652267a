package io.icelift.spark.sql;

import io.icelift.config.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Lake tables that one session takes to have certain columns and no rows, whatever they have. */
public final class AssumedTables implements AutoCloseable {
  private static final String SETTING = "spark.icelift.assumedTables";
  private static final Handles<Map<String, Schema>> OF_SESSIONS = new Handles<>();

  private final Map<String, Schema> tables = new HashMap<>();
  private final Handles.Handle<Map<String, Schema>> handle = OF_SESSIONS.register(tables);

  /** False for a catalog that Spark reaches past {@link SharedCatalog}. */
  public boolean add(SparkSession session, TableName name, Schema columns) {
    String plugin = session.conf().get("spark.sql.catalog." + name.catalog(), "");
    if (!plugin.equals(SharedCatalog.class.getName())) {
      return false;
    }
    session.conf().set(SETTING, handle.id());
    tables.put(name.folded(), columns);
    return true;
  }

  public Optional<Schema> columnsOf(TableName name) {
    return Optional.ofNullable(tables.get(name.folded()));
  }

  /** What the active session assumes of a table. */
  static Optional<PartsTable> find(TableName name) {
    String id = SQLConf.get().getConfString(SETTING, "");
    return id.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(OF_SESSIONS.find(Map.of(Handles.OPTION, id)).get(name.folded()))
            .map(columns -> new PartsTable(name.toString(), columns, List::of));
  }

  @Override
  public void close() {
    handle.close();
  }
}
