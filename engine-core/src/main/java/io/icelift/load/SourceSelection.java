package io.icelift.load;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.CustomSql;
import io.icelift.config.SourceRef;
import io.icelift.engine.EngineTask;
import io.icelift.engine.ShardedSource;
import io.icelift.engine.SourceDescription;
import io.icelift.engine.SourceTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;

/**
 * What a sub-task reads of its source, as far as that is known without planning its load.
 *
 * @param tables the source table, or its shards
 * @param columns none under a query, which chooses its own
 */
public record SourceSelection(List<ShardedSource.Shard> tables, List<String> columns) {
  public SourceSelection {
    tables = List.copyOf(tables);
    columns = List.copyOf(columns);
  }

  /** Looks up a source that is in datasources. */
  public static SourceSelection of(EngineTask engine, SourceRef ref, EtlSubTaskConfig config) {
    boolean isQuery = config.customSql() instanceof CustomSql.Query;
    SourceTable source =
        ShardLookup.open(
            engine, ref, isQuery ? config.options().forTablesOfQuery() : config.options());
    String shardColumn = source instanceof ShardedSource sharded ? sharded.column() : null;
    List<String> columns = new ArrayList<>();
    if (!isQuery) {
      SourceDescription all = source.description();
      Schema read =
          Columns.select(all.schema(), all.unreadable(), config.options(), shardColumn, all.name());
      columns.addAll(Columns.names(read));
      columns.remove(shardColumn);
    }
    return new SourceSelection(
        source instanceof ShardedSource sharded
            ? sharded.shards()
            : List.of(new ShardedSource.Shard((SourceRef.Database) ref, source)),
        columns);
  }
}
