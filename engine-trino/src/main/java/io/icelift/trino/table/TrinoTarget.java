package io.icelift.trino.table;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.LoadState;
import io.icelift.engine.SchemaChange;
import io.icelift.engine.TableShape;
import io.icelift.engine.TargetTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.evolution.Managed;
import io.icelift.evolution.SchemaEvolution;
import io.icelift.load.Columns;
import io.icelift.state.KeptStates;
import io.icelift.state.StateFormat;
import io.icelift.state.TableHistory;
import io.icelift.store.Ledger;
import io.icelift.store.LedgerEntry;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TrinoTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A target as it was at one moment, with what both engines have kept about it. */
public final class TrinoTarget implements TargetTable {
  private static final Pattern PARTITIONING =
      Pattern.compile("(?m)^ +partitioning = ARRAY\\[(.*)],?$");

  private final Session session;
  private final Ledger ledger;
  private final TableName name;
  private final @Nullable TableView view;
  private final KeptStates kept;

  private TrinoTarget(Session session, Ledger ledger, TableName name, @Nullable TableView view) {
    this.session = session;
    this.ledger = ledger;
    this.name = name;
    this.view = view;
    // After the table, since an entry is made before its commit.
    this.kept =
        new KeptStates(
            name.toString(),
            view == null ? new Schema() : view.schema(),
            view == null ? TableHistory.NONE : view.history(),
            ledger.of(name));
  }

  public static TrinoTarget read(Session session, Ledger ledger, TableName name) {
    return new TrinoTarget(session, ledger, name, TableView.read(session, name).orElse(null));
  }

  /** The same table as it is now. */
  public TrinoTarget reloaded(Session through) {
    return read(through, ledger, name);
  }

  @Override
  public TableName name() {
    return name;
  }

  @Override
  public @Nullable Schema schema() {
    return view == null ? null : view.schema();
  }

  public Optional<TableView> view() {
    return Optional.ofNullable(view);
  }

  public @Nullable Long snapshotId() {
    return view == null ? null : view.snapshotId();
  }

  public KeptStates kept() {
    return kept;
  }

  @Override
  public boolean hasRows() {
    return kept.history()
        .current()
        .filter(commit -> !"0".equals(commit.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)))
        .isPresent();
  }

  @Override
  public @Nullable LoadState state(TaskKey task) {
    LoadState state = kept.of(task);
    return state == null ? null : KeptStates.byName(state, kept.schema());
  }

  @Override
  public Map<TaskKey, LoadState> states() {
    return kept.all();
  }

  @Override
  public void saveState(TaskKey task, LoadState state) {
    keep(KeptStates.propertyOf(task), StateFormat.write(state, UUID.randomUUID().toString(), null));
  }

  /**
   * Stores what holds from the current snapshot on. A table without one has nothing to hold for.
   */
  public void keep(String property, String content) {
    if (snapshotId() != null) {
      LedgerEntry entry = kept.next(property, content, null, false);
      ledger.add(name, entry);
      ledger.remove(name, kept.outdatedBy(entry));
    }
  }

  Ledger ledger() {
    return ledger;
  }

  @Override
  public SchemaChange changeFor(TableShape shape) {
    if (view == null) {
      Schema created = SchemaEvolution.forNewTable(shape);
      shape
          .partitionBy()
          .forEach(term -> Columns.require(created, term.column(), "partition_by", "the target"));
      // A table that Trino creates with its rows has no required column.
      return new SchemaChange(
          shape,
          new Schema(created.columns().stream().map(NestedField::asOptional).toList()),
          List.of("Created " + name + "."));
    }
    Map<String, String> properties = view.history().properties();
    requireNoDefaults(view.schema(), shape, properties);
    List<String> steps = new ArrayList<>();
    TableMetadata metadata =
        TableMetadata.newTableMetadata(
            view.schema(), PartitionSpec.unpartitioned(), name.toString(), Map.of());
    SchemaEvolution.Subject subject =
        new SchemaEvolution.Subject(
            name,
            view.schema(),
            Managed.isManaged(properties) ? Map.of(Managed.DECLARED, "") : Map.of(),
            () ->
                new BaseTable(new StaticTableOperations(metadata, null, null), name.toString())
                    .updateSchema(),
            Type::toString);
    Schema result =
        SchemaEvolution.plan(subject, shape, steps).map(UpdateSchema::apply).orElse(view.schema());
    SchemaChange change = new SchemaChange(shape, result, steps);
    var unused = columnChanges(change);
    shape
        .partitionBy()
        .forEach(term -> Columns.require(result, term.column(), "partition_by", "the target"));
    if (repartitions(shape)) {
      steps.add("New files are partitioned by " + String.join(", ", partitioning(shape)) + ".");
    }
    return new SchemaChange(shape, result, steps);
  }

  /** The statements that give an existing table its new definition. Each commits by itself. */
  public List<String> alterations(SchemaChange change) {
    List<String> statements = new ArrayList<>(columnChanges(change));
    if (!change.steps().isEmpty() && repartitions(change.shape())) {
      statements.add("SET PROPERTIES " + partitioningProperty(change.shape()));
    }
    return statements.stream().map(sql -> "ALTER TABLE " + Sql.name(name) + " " + sql).toList();
  }

  public static String partitioningProperty(TableShape shape) {
    return "partitioning = ARRAY[" + Sql.list(partitioning(shape), Sql::text) + "]";
  }

  /** Its CREATE statement. */
  String definition() {
    return session.one(
        "read " + name, "SHOW CREATE TABLE " + Sql.name(name), row -> row.getString(1));
  }

  private List<String> columnChanges(SchemaChange change) {
    List<String> changes = new ArrayList<>();
    for (NestedField column : change.result().columns()) {
      NestedField present = Columns.find(kept.schema(), column.name()).orElse(null);
      String quoted = Sql.name(column.name());
      String type = TrinoTypes.nameOf(column.type());
      if (present == null) {
        changes.add(
            "ADD COLUMN IF NOT EXISTS "
                + quoted
                + " "
                + type
                + (column.doc() == null ? "" : " COMMENT " + Sql.text(column.doc())));
      } else if (present.fieldId() == column.fieldId()
          && present.isOptional() == column.isOptional()
          && SchemaEvolution.widens(present.type(), column.type())) {
        changes.add("ALTER COLUMN " + quoted + " SET DATA TYPE " + type);
      } else if (!present.equals(column)) {
        throw new IceliftException(
            Fault.CONFIG,
            "Column %s of %s would have to be rebuilt, made optional or changed inside, which Trino cannot do together with the rows. Run the task once with engine_type SPARK, or drop the table."
                .formatted(column.name(), name));
      }
    }
    return changes;
  }

  private boolean repartitions(TableShape shape) {
    if (shape.partitionBy().isEmpty() || Managed.isManaged(kept.history().properties())) {
      return false;
    }
    Matcher present = PARTITIONING.matcher(definition());
    String terms = present.find() ? present.group(1).replace("\"", "") : "";
    Set<String> inUse =
        Stream.of(terms.split("','"))
            .map(term -> term.replace("'", ""))
            .filter(term -> !term.startsWith("void("))
            .map(Columns::fold)
            .collect(toSet());
    return !inUse.equals(
        partitioning(shape).stream().map(term -> term.replace("\"", "")).collect(toSet()));
  }

  private static List<String> partitioning(TableShape shape) {
    return shape.partitionBy().stream()
        .map(
            term -> {
              String column = Sql.name(Columns.fold(term.column()));
              String transform = Columns.fold(term.kind().name());
              return switch (term.kind()) {
                case IDENTITY -> column;
                case BUCKET, TRUNCATE -> "%s(%s, %d)".formatted(transform, column, term.width());
                case YEAR, MONTH, DAY, HOUR -> transform + "(" + column + ")";
              };
            })
        .toList();
  }

  /** A table's file keeps defaults and former names by field id, which Trino does not show. */
  private void requireNoDefaults(Schema present, TableShape shape, Map<String, String> properties) {
    if (properties.keySet().stream()
        .noneMatch(
            key -> key.startsWith(Managed.DEFAULT) || key.startsWith(Managed.FORMER_NAMES))) {
      return;
    }
    for (NestedField column : present.columns()) {
      if (!Managed.isDeprecated(column) && Columns.find(shape.columns(), column.name()).isEmpty()) {
        throw new IceliftException(
            Fault.CONFIG,
            "This load does not give column %s of %s, whose YAML file has defaults or renames that Trino cannot see. Load that column, or use engine_type SPARK."
                .formatted(column.name(), name));
      }
    }
  }
}
