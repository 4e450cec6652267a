package io.icelift.lake;

import static java.util.Objects.requireNonNull;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.LoadState;
import io.icelift.engine.SchemaChange;
import io.icelift.engine.TableShape;
import io.icelift.engine.TargetTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.evolution.Managed;
import io.icelift.evolution.SchemaEvolution;
import io.icelift.lake.declared.TypeText;
import io.icelift.lake.maintain.Cutoff;
import io.icelift.lake.schema.Defaults;
import io.icelift.lake.schema.Partitioning;
import io.icelift.lake.write.Delta;
import io.icelift.state.KeptStates;
import io.icelift.state.StateFormat;
import io.icelift.store.Ledger;
import io.icelift.store.LedgerEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** A target table as it was at one moment. */
public final class LakeTarget implements TargetTable {
  static final String COMMENT = "comment";

  private static final Map<String, String> NEW_TABLE_PROPERTIES =
      Map.of(
          TableProperties.FORMAT_VERSION, "2",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");

  private final Catalog catalog;
  private final TableName name;
  private final @Nullable Existing existing;
  private @Nullable Ledger ledger;
  private @Nullable List<LedgerEntry> entries;

  // Kept from staging to publishing: a catalog may choose another location each time.
  private @Nullable BaseTransaction draft;

  // Kept from planning to publishing.
  private @Nullable Shaped shaped;

  /** An uncommitted change to a shape, and its steps in words. */
  private record Shaped(
      @Nullable TableShape shape, BaseTransaction transaction, List<String> steps) {}

  /** The table's live operations, and the metadata that they gave. */
  private record Existing(TableOperations operations, TableMetadata metadata) {}

  private LakeTarget(Catalog catalog, TableName name, @Nullable Existing existing) {
    this.catalog = catalog;
    this.name = name;
    this.existing = existing;
  }

  public static LakeTarget load(Catalog catalog, TableName name) {
    try {
      if (!(catalog.loadTable(name.identifier()) instanceof HasTableOperations table)) {
        throw new Problem(
                "target_table", name.toString(), "names a metadata table. Choose another name.")
            .failure();
      }
      return new LakeTarget(
          catalog, name, new Existing(table.operations(), table.operations().current()));
    } catch (NoSuchTableException e) {
      return absent(catalog, name);
    } catch (RuntimeException e) {
      throw LakeFailures.of("read " + name, e);
    }
  }

  static LakeTarget absent(Catalog catalog, TableName name) {
    return new LakeTarget(catalog, name, null);
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public @Nullable Schema schema() {
    return existing == null ? null : existing.metadata().schema();
  }

  @Override
  public boolean hasRows() {
    Snapshot snapshot = snapshot();
    return snapshot != null
        && (snapshot.summary() == null
            || !"0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)));
  }

  @Override
  public @Nullable LoadState state(TaskKey task) {
    if (existing == null) {
      return null;
    }
    Table table = frozen(existing.metadata(), existing.operations());
    return entries().isEmpty()
        ? StoredStates.current(table, task)
        : StoredStates.kept(table, entries()).of(task);
  }

  @Override
  public boolean isLoadedByOthers(TaskKey task) {
    Set<String> properties =
        existing == null ? Set.of() : existing.metadata().properties().keySet();
    return Stream.concat(properties.stream(), entries().stream().map(LedgerEntry::property))
        .anyMatch(
            key -> key.startsWith(KeptStates.PREFIX) && !key.equals(KeptStates.propertyOf(task)));
  }

  @Override
  public Map<TaskKey, LoadState> states() {
    return existing == null ? Map.of() : StoredStates.kept(table(), entries()).all();
  }

  /** Makes this target go by what Trino has loaded and aged, too. */
  public LakeTarget consulting(@Nullable Ledger trino) {
    ledger = trino;
    return this;
  }

  /** The cutoff of this table, or of a preview of it. */
  public @Nullable Cutoff cutoffOf(Table table) {
    return entries().isEmpty()
        ? StoredCutoff.of(table)
        : StoredStates.kept(table, entries())
            .cutoffInLedger()
            .map(Cutoff::new)
            .orElseGet(() -> StoredCutoff.of(table));
  }

  /** Read after the table, since an entry is made before its commit. */
  private List<LedgerEntry> entries() {
    if (entries == null) {
      entries = ledger == null || existing == null ? List.of() : ledger.of(name);
    }
    return entries;
  }

  @Override
  public SchemaChange changeFor(TableShape shape) {
    if (existing == null) {
      Schema schema =
          shaping(
              () -> {
                Schema created = SchemaEvolution.forNewTable(shape);
                Partitioning.spec(created, shape.partitionBy());
                return created;
              });
      return new SchemaChange(shape, schema, List.of("Created " + name + "."));
    }
    Shaped change = shapedAs(shape);
    return new SchemaChange(shape, change.transaction().table().schema(), change.steps());
  }

  @Override
  public void saveState(TaskKey task, LoadState state) {
    new Publisher(this, task, state, null)
        .publish(Delta.EMPTY, Publisher.Footprint.of(Expressions.alwaysFalse()));
  }

  /** The table as it will be once it has this shape, with the rows that it has now. */
  public Table preview(TableShape shape) {
    return preview(shapedAs(shape).transaction());
  }

  Table preview(BaseTransaction transaction) {
    return frozen(transaction.currentMetadata(), transaction.underlyingOps());
  }

  /** The same table as it is now. */
  LakeTarget reloaded() {
    return load(catalog, name).consulting(ledger);
  }

  @Nullable TableMetadata metadata() {
    return existing == null ? null : existing.metadata();
  }

  /** For reading only. The table must exist. */
  Table table() {
    return frozen(requireNonNull(existing).metadata(), existing.operations());
  }

  /** The state of this property that holds, as far as the table itself tells. */
  StateFormat.@Nullable Stored stored(String property) {
    return existing == null ? null : StoredStates.current(table(), property);
  }

  /** Commits onto this very metadata or not at all. */
  void commit(TableMetadata next) {
    new PinnedOperations(requireNonNull(existing).operations(), existing.metadata())
        .commit(existing.metadata(), next);
  }

  @Nullable Snapshot snapshot() {
    return existing == null ? null : existing.metadata().currentSnapshot();
  }

  @Nullable String property(String key) {
    return existing == null ? null : existing.metadata().properties().get(key);
  }

  /**
   * Starts a transaction that commits onto this very metadata or not at all.
   *
   * @param shape null to leave an existing table's definition alone
   */
  BaseTransaction begin(@Nullable TableShape shape) {
    BaseTransaction transaction = shapedAs(shape).transaction();
    shaped = null;
    return transaction;
  }

  private Shaped shapedAs(@Nullable TableShape shape) {
    if (shaped == null || !Objects.equals(shaped.shape(), shape)) {
      List<String> steps = new ArrayList<>();
      shaped =
          new Shaped(
              shape,
              shaping(
                  () ->
                      existing == null
                          ? create(requireNonNull(shape))
                          : alter(existing, shape, steps)),
              steps);
    }
    return shaped;
  }

  private BaseTransaction alter(Existing table, @Nullable TableShape shape, List<String> steps) {
    Transaction transaction =
        Transactions.newTransaction(
            name.toString(), new PinnedOperations(table.operations(), table.metadata()));
    if (shape != null) {
      setProperties(transaction, table.metadata(), shape.properties(), steps);
      SchemaEvolution.Subject subject =
          new SchemaEvolution.Subject(
              name,
              Defaults.schemaOf(transaction.table()),
              transaction.table().properties(),
              transaction::updateSchema,
              TypeText::of);
      SchemaEvolution.plan(subject, shape, steps).ifPresent(UpdateSchema::commit);
      Partitioning.apply(transaction, shape.partitionBy(), steps);
    }
    return (BaseTransaction) transaction;
  }

  private <T> T shaping(Supplier<T> step) {
    try {
      return step.get();
    } catch (ValidationException | IllegalArgumentException e) {
      throw new IceliftException(
          Fault.CONFIG,
          "Cannot give "
              + name
              + " the shape of this load: "
              + e.getMessage()
              + ". Check partition_by, column_types and table_properties.",
          e);
    } catch (RuntimeException e) {
      throw LakeFailures.of("prepare " + name, e);
    }
  }

  private BaseTransaction create(TableShape shape) {
    Schema schema = SchemaEvolution.forNewTable(shape);
    Map<String, String> properties = new HashMap<>();
    if (shape.comment() != null) {
      properties.put(COMMENT, shape.comment());
    }
    if (!schema.identifierFieldIds().isEmpty()) {
      properties.put(SchemaEvolution.KEY_FROM_SOURCE, "true");
    }
    properties.putAll(shape.properties());
    return create(
        schema, Partitioning.spec(schema, shape.partitionBy()), SortOrder.unsorted(), properties);
  }

  /** Creates the namespace, and starts a transaction that creates the table or fails. */
  BaseTransaction create(
      Schema schema, PartitionSpec spec, SortOrder order, Map<String, String> properties) {
    if (draft == null) {
      Map<String, String> all = new HashMap<>(NEW_TABLE_PROPERTIES);
      all.putAll(properties);
      Catalog.TableBuilder builder =
          catalog
              .buildTable(name.identifier(), schema)
              .withPartitionSpec(spec)
              .withSortOrder(order)
              .withProperties(all);
      // Some catalogs derive the table's location from its namespace.
      Catalogs.createNamespace(catalog, name);
      draft = (BaseTransaction) builder.createTransaction();
    }
    return (BaseTransaction)
        Transactions.createTableTransaction(
            name.toString(),
            new PinnedOperations(draft.underlyingOps(), null),
            draft.currentMetadata());
  }

  private static void setProperties(
      Transaction transaction,
      TableMetadata metadata,
      Map<String, String> wanted,
      List<String> steps) {
    Map<String, String> present = new HashMap<>(metadata.properties());
    present.put(TableProperties.FORMAT_VERSION, Integer.toString(metadata.formatVersion()));
    Map<String, String> changed = new TreeMap<>(wanted);
    changed.entrySet().removeAll(present.entrySet());
    if (!changed.isEmpty() && Managed.isManaged(present)) {
      steps.add(
          "Did not set "
              + String.join(", ", changed.keySet())
              + ": only its YAML file changes this table.");
    } else if (!changed.isEmpty()) {
      UpdateProperties update = transaction.updateProperties();
      changed.forEach(update::set);
      update.commit();
      steps.add("Set the table properties " + String.join(", ", changed.keySet()) + ".");
    }
  }

  private Table frozen(TableMetadata metadata, TableOperations operations) {
    return new BaseTable(
        new PinnedOperations(operations.temp(metadata), metadata), name.toString());
  }
}
