package io.icelift.lake.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.evolution.Managed;
import io.icelift.lake.LakeFailures;
import io.icelift.lake.TableEdit;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.schema.Change.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * The way from a table to its declaration. Planning makes the changes in a transaction and leaves
 * it open, so Iceberg has accepted them, and applying commits the very thing that was shown.
 */
public final class TablePlan {
  static final int MOST_RACES = 30;

  private final Catalog catalog;
  private final DeclaredTable declared;
  private final @Nullable TableEdit edit;
  private final List<Change> changes = new ArrayList<>();
  private final Map<Integer, Literal<?>> backfilled = new HashMap<>();
  private boolean dependsOnRows;
  private boolean adopts;

  private TablePlan(Catalog catalog, DeclaredTable declared, @Nullable TableEdit edit) {
    this.catalog = catalog;
    this.declared = declared;
    this.edit = edit;
  }

  /** Reads the table, and writes nothing. */
  public static TablePlan of(Catalog catalog, DeclaredTable declared) {
    TableEdit edit = TableEdit.of(catalog, declared.name()).orElse(null);
    TablePlan plan = new TablePlan(catalog, declared, edit);
    return LakeFailures.during(
        "plan the changes to " + declared.name(),
        () -> {
          if (edit == null) {
            plan.planCreation();
          } else {
            plan.planAlteration(edit);
          }
          return plan;
        });
  }

  /** The changes as far as the definitions tell: no row is read, so fewer are refused. */
  public static List<Change> differences(DeclaredTable declared, Table table) {
    ColumnDiff columns = new ColumnDiff(declared, Defaults.schemaOf(table));
    return changes(columns, new LayoutDiff(declared, table, columns));
  }

  public DeclaredTable declared() {
    return declared;
  }

  public boolean exists() {
    return edit != null;
  }

  /** Whether the table exists, and no file has managed it so far. */
  public boolean adopts() {
    return adopts;
  }

  public List<Change> changes() {
    return List.copyOf(changes);
  }

  /** These changes in words, for the record of an apply. */
  public List<String> describe(List<Change> made) {
    return Stream.concat(
            adopts ? Stream.of("Manage the table by this file") : Stream.empty(),
            made.stream().map(Change::description))
        .toList();
  }

  public boolean isRefused() {
    return changes.stream().anyMatch(Change::refused);
  }

  /** A line for each refused change. */
  public String refusals() {
    return changes.stream()
        .filter(Change::refused)
        .map(change -> declared.name() + ": " + change)
        .collect(joining("\n"));
  }

  /** Whether applying would commit nothing, not even a note of what the file states. */
  public boolean isSettled() {
    return changes.isEmpty() && edit != null && edit.isEmpty();
  }

  public boolean needsBackfill() {
    return !backfilled.isEmpty();
  }

  /** As {@link #apply(Backfill.Workers)}, for a plan that needs no backfill. */
  public List<Change> apply() {
    return apply(
        jobs -> {
          throw new IceliftException(
              Fault.PASSING,
              declared.name()
                  + " has rows that need a backfill, so nothing was changed. Apply the file again.");
        });
  }

  /**
   * Makes all changes in one commit, and leaves the table managed. If another commit comes first,
   * plans again from there. A plan can be applied once.
   *
   * @return the changes that the commit made
   * @throws IceliftException if a change is refused, or the commit fails
   */
  public List<Change> apply(Backfill.Workers workers) {
    Backfill backfill = new Backfill(workers);
    TablePlan plan = this;
    for (int race = 1; ; race++) {
      TableEdit staged;
      try {
        if (race > MOST_RACES) {
          throw outrun(declared.name());
        }
        plan = race == 1 ? this : of(catalog, declared);
        staged = plan.stage(backfill);
      } catch (AlreadyExistsException createdMeanwhile) {
        continue;
      } catch (RuntimeException e) {
        backfill.discard();
        throw LakeFailures.of("change " + declared.name(), e);
      }
      if (staged.commit()) {
        return plan.changes();
      }
    }
  }

  static IceliftException outrun(TableName table) {
    return new IceliftException(
        Fault.PASSING,
        table
            + " took "
            + MOST_RACES
            + " commits from others meanwhile, so nothing was changed. Try again.");
  }

  private TableEdit stage(Backfill backfill) {
    if (isRefused()) {
      throw new IceliftException(Fault.CONFIG, refusals());
    }
    if (needsBackfill()) {
      backfill.stage(requireNonNull(edit), backfilled);
      return edit;
    }
    backfill.discard();
    if (edit == null) {
      TableEdit creation =
          TableEdit.creating(
              catalog,
              declared.name(),
              Alteration.bareSchema(declared),
              declared.spec(),
              sortOrder(),
              declared.properties());
      Alteration.finishNew(creation.transaction(), declared);
      return creation;
    }
    if (dependsOnRows) {
      // A REST catalog checks that no rows have arrived only if the commit makes a snapshot.
      edit.transaction().newFastAppend().commit();
    }
    return edit;
  }

  private void planCreation() {
    Schema schema = Alteration.bareSchema(declared);
    int columns = schema.columns().size();
    Change change =
        Change.safe(
            Kind.CREATE_TABLE,
            null,
            "Create the table with " + columns + (columns == 1 ? " column" : " columns"),
            "It does not exist yet."
                + Readability.obstacleToSpark(schema).map(text -> " " + text).orElse(""));
    Optional<String> problem =
        attempt(
            () -> {
              TableMetadata.newTableMetadata(
                  schema, declared.spec(), sortOrder(), "unused", declared.properties());
              return Readability.problem(new Schema(), schema, List.of(declared.spec()));
            });
    changes.add(problem.map(change::refusedFor).orElse(change));
  }

  private void planAlteration(TableEdit edit) {
    Table table = edit.table();
    adopts = !Managed.isManaged(table.properties());
    ColumnDiff columns = new ColumnDiff(declared, Defaults.schemaOf(table));
    LayoutDiff layout = new LayoutDiff(declared, table, columns);
    changes.addAll(changes(columns, layout));
    int version =
        PropertyUtil.propertyAsInt(
            declared.properties(), TableProperties.FORMAT_VERSION, TableUtil.formatVersion(table));
    RowChecks rows = new RowChecks(table, version, columns, changes);
    dependsOnRows = rows.dependsOnRows();
    if (isRefused()) {
      return;
    }
    attempt(
            () -> {
              Map<Integer, Integer> ids =
                  Alteration.apply(edit.transaction(), declared, columns, layout);
              rows.backfilled()
                  .forEach(
                      added ->
                          backfilled.put(
                              ids.get(added.field().fieldId()),
                              added.field().writeDefaultLiteral()));
              return unreadable(table.schema(), edit.table());
            })
        .ifPresent(
            reason ->
                changes.add(Change.refused(Kind.ALTER_TABLE, null, "Make these changes", reason)));
  }

  private Optional<String> unreadable(Schema before, Table after) {
    boolean guardsSpark = declared.sparkReadable() && Readability.obstacleToSpark(before).isEmpty();
    return Readability.problem(before, after.schema(), after.specs().values())
        .or(
            () ->
                Readability.obstacleToSpark(after.schema())
                    .filter(unused -> guardsSpark)
                    .map(
                        text ->
                            text
                                + " Choose another type, or give the table spark_readable: false."));
  }

  private SortOrder sortOrder() {
    return Objects.requireNonNullElse(declared.sortOrder(), SortOrder.unsorted());
  }

  /** Gives the step's objection, or Iceberg's. */
  private static Optional<String> attempt(Supplier<Optional<String>> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException
        | IllegalStateException
        | ValidationException
        | UnsupportedOperationException e) {
      String cause = String.valueOf(e.getMessage()).replaceAll("\\s*\\n\\s*(- )?", " ");
      return Optional.of(
          "Iceberg says: "
              + cause
              + "."
              + (cause.contains("until v3") ? " Set format-version to 3." : ""));
    }
  }

  private static List<Change> changes(ColumnDiff columns, LayoutDiff layout) {
    return Stream.concat(columns.changes().stream(), layout.changes().stream()).toList();
  }
}
