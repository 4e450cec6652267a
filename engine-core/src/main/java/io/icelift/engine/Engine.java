package io.icelift.engine;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.config.MainTask;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.error.Fault;
import io.icelift.error.Problem;
import io.icelift.store.Ledger;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What runs the sub-tasks of one run. Thread-safe. */
public interface Engine extends AutoCloseable {
  default MainTask.EngineType type() {
    return MainTask.EngineType.SPARK;
  }

  /** Where to find this run in the engine: the Spark application id, or Trino's address. */
  String identifier();

  /** Where to find one sub-task's work so far, if the engine tells it apart from the run's. */
  default Optional<String> identifier(TaskKey task) {
    return Optional.empty();
  }

  /** What a {@code source_db} can name, given the rows of {@code t_etl_v2_datasource}. */
  default Datasources datasources(List<DatasourceRow> rows) {
    return new Datasources(rows);
  }

  /** Makes loads go on from where another engine left their targets. */
  default void consult(Ledger ledger) {}

  /** What the row asks for that this engine cannot do. */
  default List<Problem> problems(EtlSubTaskConfig config) {
    return List.of();
  }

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
