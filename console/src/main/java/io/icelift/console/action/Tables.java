package io.icelift.console.action;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.Names;
import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.LakeFailures;
import io.icelift.lineage.LineageGraph;
import io.icelift.lineage.LineageService;
import io.icelift.sql.SqlSyntax;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.ReconcileRow;
import io.icelift.store.Reconciles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Lake tables, from their metadata alone. */
public final class Tables {
  private static final int SNAPSHOTS_SHOWN = 15;
  private static final int LINEAGE_DEPTH = 2;

  public record Writer(String table, String mainCode, String subCode) {}

  /** Every sub-task that has a target, by table. */
  public record Listing(List<Writer> targets) {}

  /** With a column, the lineage is that column's. */
  public record Query(String name, @Nullable String column) {}

  public record Column(
      String name, String type, boolean required, boolean key, @Nullable String doc) {}

  /** A snapshot. Its run and config version are null unless a load made it. */
  public record Commit(
      String snapshotId,
      Instant at,
      String operation,
      long rowsAdded,
      long rowsRemoved,
      @Nullable String runId,
      @Nullable String configVersion) {}

  /** Rows count those that delete files hide, and {@code deletedRows} says how many that is. */
  public record Storage(
      long rows, long deletedRows, long dataFiles, long deleteFiles, long bytes) {}

  /**
   * A table that exists.
   *
   * @param changedAt when its rows last changed, as far as its snapshots go back
   * @param snapshots newest first
   */
  public record Contents(
      List<Column> columns,
      List<String> partitioning,
      @Nullable Instant changedAt,
      Storage storage,
      List<Commit> snapshots) {}

  /**
   * All that is known of a table.
   *
   * @param contents null if there is none to read, and then {@code absence} says why
   * @param lineage null if none is recorded
   * @param reconciles the last of each sub-task that writes it
   */
  public record Detail(
      String name,
      List<Writer> writers,
      @Nullable Contents contents,
      @Nullable String absence,
      @Nullable LineageGraph lineage,
      List<ReconcileRow> reconciles) {}

  private final ConfigVersions versions;
  private final LineageService lineage;
  private final Catalogs catalogs;
  private final Reconciles reconciles;

  public Tables(ConfigStore store, Catalogs catalogs) {
    this.versions = new ConfigVersions(store);
    this.lineage = new LineageService(store);
    this.catalogs = catalogs;
    this.reconciles = new Reconciles(store);
  }

  public Listing list() {
    return new Listing(writers(table -> true));
  }

  private List<Writer> writers(Predicate<String> ofTable) {
    return versions.allSubs().stream()
        .filter(
            row ->
                row.targetTable() != null
                    && !row.targetTable().isBlank()
                    && !row.targetTable().contains("*")
                    && ofTable.test(row.targetTable()))
        .map(
            row ->
                new Writer(
                    requireNonNull(row.targetTable()).strip(),
                    row.mainCode().strip(),
                    ConfigTable.SUB.code(row).strip()))
        .sorted(Comparator.comparing(Writer::table, String.CASE_INSENSITIVE_ORDER))
        .toList();
  }

  public Detail find(Query query) {
    List<String> parts = new Cells().parse("name", query.name(), Names::dotted, List.of());
    if (parts.size() < 2) {
      throw new IceliftException(
          Fault.USAGE,
          "'" + query.name() + "' is not a table's name. Write catalog.namespace.table.");
    }
    String plain = Dependencies.plain(query.name());
    List<Writer> writers = writers(table -> Dependencies.plain(table).equals(plain));
    LineageGraph graph = lineageOf(query);
    List<ReconcileRow> compared =
        reconciles.all().stream()
            .filter(it -> Dependencies.plain(it.targetTable()).equals(plain))
            .toList();
    Optional<String> catalog =
        catalogs.names().stream().filter(parts.get(0)::equalsIgnoreCase).findFirst();
    // A catalog may build a path from the name.
    if (catalog.isEmpty()
        || parts.size() < 3
        || parts.stream().anyMatch(part -> part.matches("(?s).*[/\\\\:.].*"))) {
      return new Detail(
          query.name(), writers, null, "It is not in a catalog of the settings.", graph, compared);
    }
    try {
      Table table = catalogs.get(catalog.get()).loadTable(TableName.of(parts).identifier());
      return new Detail(query.name(), writers, contents(table), null, graph, compared);
    } catch (NoSuchTableException e) {
      return new Detail(query.name(), writers, null, null, graph, compared);
    } catch (RuntimeException e) {
      return new Detail(
          query.name(),
          writers,
          null,
          LakeFailures.of("read " + query.name(), e).getMessage(),
          graph,
          compared);
    }
  }

  private @Nullable LineageGraph lineageOf(Query query) {
    try {
      return lineage.around(
          query.name()
              + (query.column() == null ? "" : "." + SqlSyntax.SPARK.quoteName(query.column())),
          LINEAGE_DEPTH);
    } catch (IceliftException e) {
      if (e.fault() != Fault.USAGE) {
        throw e;
      }
      return null;
    }
  }

  private static Contents contents(Table table) {
    List<Snapshot> snapshots = new ArrayList<>();
    SnapshotUtil.currentAncestors(table).forEach(snapshots::add);
    Map<String, String> totals = snapshots.isEmpty() ? Map.of() : summaryOf(snapshots.get(0));
    return new Contents(
        table.schema().columns().stream()
            .map(
                it ->
                    new Column(
                        it.name(),
                        it.type().toString(),
                        it.isRequired(),
                        table.schema().identifierFieldIds().contains(it.fieldId()),
                        it.doc()))
            .toList(),
        table.spec().fields().stream()
            .map(
                it ->
                    it.transform().isIdentity()
                        ? it.name()
                        : it.transform() + "(" + table.schema().findColumnName(it.sourceId()) + ")")
            .toList(),
        snapshots.stream()
            .filter(it -> !"replace".equals(it.operation()))
            .findFirst()
            .map(it -> Instant.ofEpochMilli(it.timestampMillis()))
            .orElse(null),
        new Storage(
            count(totals, SnapshotSummary.TOTAL_RECORDS_PROP),
            count(totals, SnapshotSummary.TOTAL_POS_DELETES_PROP),
            count(totals, SnapshotSummary.TOTAL_DATA_FILES_PROP),
            count(totals, SnapshotSummary.TOTAL_DELETE_FILES_PROP),
            count(totals, SnapshotSummary.TOTAL_FILE_SIZE_PROP)),
        snapshots.stream().limit(SNAPSHOTS_SHOWN).map(Tables::commit).toList());
  }

  private static Commit commit(Snapshot snapshot) {
    Map<String, String> summary = summaryOf(snapshot);
    return new Commit(
        Long.toString(snapshot.snapshotId()),
        Instant.ofEpochMilli(snapshot.timestampMillis()),
        requireNonNullElse(snapshot.operation(), ""),
        count(summary, SnapshotSummary.ADDED_RECORDS_PROP),
        count(summary, SnapshotSummary.DELETED_RECORDS_PROP)
            + count(summary, SnapshotSummary.ADDED_POS_DELETES_PROP)
            - count(summary, SnapshotSummary.REMOVED_POS_DELETES_PROP),
        summary.get("icelift.run-id"),
        summary.get("icelift.config-version"));
  }

  private static Map<String, String> summaryOf(Snapshot snapshot) {
    return requireNonNullElse(snapshot.summary(), Map.of());
  }

  private static long count(Map<String, String> summary, String key) {
    return PropertyUtil.propertyAsLong(summary, key, 0);
  }
}
