package io.icelift.engine;

import io.icelift.config.Datasources;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.error.Fault;
import java.util.List;
import java.util.Set;

/** What runs the sub-tasks of one run. Thread-safe. */
public interface Engine extends AutoCloseable {
  /** Where to find this run in the engine: the Spark application id. */
  String identifier();

  /** The names of the lake catalogs. */
  Set<String> catalogs();

  /**
   * The lake tables that statements read and write, when run in order.
   *
   * @throws IceliftException of {@link Fault#CONFIG} if one of them does not parse
   */
  TableUse tablesOf(List<String> statements);

  /**
   * The tables that YAML declares.
   *
   * @throws IceliftException of {@link Fault#CONFIG}, with a line for each of its mistakes
   */
  Set<TableName> tablesDeclaredIn(String yaml);

  /** Starts a sub-task. Cancelling breaks off whatever it is doing. */
  EngineTask open(TaskKey task, Datasources datasources, Cancellation cancellation);

  @Override
  void close();

  record TableUse(Set<TableName> reads, Set<TableName> writes) {
    public TableUse {
      reads = Set.copyOf(reads);
      writes = Set.copyOf(writes);
    }
  }
}
