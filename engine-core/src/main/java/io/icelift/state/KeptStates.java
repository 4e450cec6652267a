package io.icelift.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.config.TaskKey;
import io.icelift.engine.LoadState;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.icelift.maintain.TimeBound;
import io.icelift.store.LedgerEntry;
import io.icelift.watermark.Watermark;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What both engines have kept about one table: Spark in its properties and snapshots, Trino in the
 * ledger. Each is tied to a snapshot, so the table's own history tells which is the latest, and
 * which a rollback or a drop has undone. No clock is read.
 *
 * @param table for messages
 * @param ledger latest first
 */
public record KeptStates(
    String table, Schema schema, TableHistory history, List<LedgerEntry> ledger) {
  public static final String PREFIX = "icelift.state.";

  /** Marks a snapshot that ended the states of all other sub-tasks. */
  public static final String CLEARED = "icelift.cleared";

  public KeptStates {
    ledger = List.copyOf(ledger);
  }

  /** Ignores case, as the config database does when it looks a code up. */
  public static String propertyOf(TaskKey task) {
    return PREFIX + encode(task.mainCode()) + "/" + encode(task.subCode());
  }

  /** Reads what a property or a snapshot's summary holds. */
  public static StateFormat.Stored read(String json, String table, String property) {
    try {
      return StateFormat.read(json);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IceliftException(
          Fault.EXTERNAL,
          "Cannot read the property %s of %s: %s. Use the release that wrote it, or unset the property to load from the start."
              .formatted(property, table, e.getMessage()),
          e);
    }
  }

  /** Trino sees no field ids, so the columns of a state are taken to be those of their names. */
  public static LoadState byName(LoadState state, Schema schema) {
    LoadState.Definition definition = state.definition();
    if (definition == null) {
      return state;
    }
    Map<String, Integer> ids = new HashMap<>();
    definition
        .columns()
        .keySet()
        .forEach(name -> Columns.find(schema, name).ifPresent(it -> ids.put(name, it.fieldId())));
    return new LoadState(
        state.runId(), state.configVersion(), state.watermark(), definition.withFieldIds(ids));
  }

  /** What the sub-task's last load left, on whichever engine. */
  public @Nullable LoadState of(TaskKey task) {
    return of(propertyOf(task));
  }

  /** That of every sub-task, under its codes in lower case. */
  public Map<TaskKey, LoadState> all() {
    Map<TaskKey, LoadState> states = new HashMap<>();
    Stream.concat(
            history.properties().keySet().stream(), ledger.stream().map(LedgerEntry::property))
        .filter(property -> property.startsWith(PREFIX))
        .distinct()
        .forEach(property -> states.computeIfAbsent(taskOf(property), task -> of(property)));
    return states;
  }

  private @Nullable LoadState of(String property) {
    StateFormat.Stored inTable = inTable(property);
    for (TableHistory.Commit commit : history.trail()) {
      if (inTable != null && Objects.equals(inTable.snapshotId(), commit.id())) {
        return inTable.state();
      }
      List<LedgerEntry> here = ledger.stream().filter(entry -> isAt(entry, commit)).toList();
      Optional<LedgerEntry> own = latest(here.stream(), property);
      if (own.isPresent()) {
        return stateOf(own.get());
      }
      String summarized = commit.summary().get(property);
      if (summarized != null) {
        return read(summarized, table, property).state();
      }
      if (commit.summary().containsKey(CLEARED) || here.stream().anyMatch(LedgerEntry::clears)) {
        return null;
      }
    }
    if (inTable != null) {
      Long snapshotId = inTable.snapshotId();
      if (snapshotId == null) {
        return inTable.state();
      } else if (history.mayHaveExpired(snapshotId)) {
        return unproven(inTable.state());
      }
    }
    return latest(ledger.stream().filter(this::stands), property)
        .map(entry -> unproven(stateOf(entry)))
        .orElse(null);
  }

  /** The cutoff that Trino's aging left, unless Spark's has set one since. */
  public Optional<TimeBound> cutoffInLedger() {
    Optional<String> inTable = cutoffProperty().map(CutoffFormat::value);
    return latest(ledger.stream().filter(this::stands), CutoffFormat.PROPERTY)
        .filter(entry -> inTable.map(entry.seen()::contains).orElse(true))
        .flatMap(entry -> CutoffFormat.read(entry.content(), table).over(schema));
  }

  /** The cutoff that aging left, on whichever engine. */
  public Optional<TimeBound> cutoff() {
    return cutoffInLedger()
        .or(
            () ->
                cutoffProperty()
                    .filter(stored -> stored.snapshotId() == null || stands(stored.snapshotId()))
                    .flatMap(stored -> stored.over(schema)));
  }

  /**
   * The next entry of the ledger.
   *
   * @param queryId of the statement that is about to commit; null for the current snapshot
   */
  public LedgerEntry next(
      String property, String content, @Nullable String queryId, boolean clears) {
    List<String> seen = new ArrayList<>();
    history
        .properties()
        .forEach(
            (key, json) -> {
              if (key.startsWith(PREFIX) && (clears || key.equals(property))) {
                StateFormat.Stored stored = read(json, table, key);
                seen.add(stored.loadId());
                standInFor(stored, key).ifPresent(seen::add);
              }
            });
    cutoffProperty().ifPresent(cutoff -> seen.add(cutoff.value()));
    return new LedgerEntry(
        UUID.randomUUID().toString(),
        ledger.isEmpty() ? 1 : ledger.get(0).ordinal() + 1,
        property,
        queryId,
        queryId == null ? history.current().orElseThrow().id() : null,
        clears,
        seen,
        content);
  }

  /**
   * The entries of a property that no rollback can bring back, once this one is added. The latest
   * that cleared the table stays, as it overrules the table's properties.
   */
  public List<LedgerEntry> outdatedBy(LedgerEntry added) {
    Set<Long> taken = new HashSet<>();
    Optional.ofNullable(added.snapshotId()).ifPresent(taken::add);
    boolean clearingKept = added.clears();
    List<LedgerEntry> outdated = new ArrayList<>();
    for (LedgerEntry entry : ledger) {
      if (!entry.property().equals(added.property())) {
        continue;
      }
      Long snapshotId = snapshotOf(entry);
      // A statement that has not committed still can, until another commit comes before it.
      boolean stays =
          snapshotId == null
              ? added.queryId() == null
              : history.retained().contains(snapshotId)
                  && (taken.add(snapshotId) || entry.clears());
      if (entry.clears() && !clearingKept && stands(entry)) {
        clearingKept = true;
      } else if (!stays) {
        outdated.add(entry);
      }
    }
    return outdated;
  }

  /**
   * The load that holds instead of one that was rolled back. An undo or an expiry of snapshots
   * writes it into the property.
   */
  private Optional<String> standInFor(StateFormat.Stored stored, String property) {
    Long snapshotId = stored.snapshotId();
    return snapshotId == null || history.leadsThrough(snapshotId)
        ? Optional.empty()
        : history.ancestors().stream()
            .flatMap(commit -> Stream.ofNullable(commit.summary().get(property)))
            .findFirst()
            .map(json -> read(json, table, property).loadId());
  }

  /** Null also if a load on Trino has come after it. */
  private StateFormat.@Nullable Stored inTable(String property) {
    String json = history.properties().get(property);
    if (json == null) {
      return null;
    }
    StateFormat.Stored stored = read(json, table, property);
    return ledger.stream().anyMatch(it -> it.seen().contains(stored.loadId()) && stands(it))
        ? null
        : stored;
  }

  private Optional<CutoffFormat> cutoffProperty() {
    return Optional.ofNullable(history.properties().get(CutoffFormat.PROPERTY))
        .map(json -> CutoffFormat.read(json, table));
  }

  private LoadState stateOf(LedgerEntry entry) {
    return byName(read(entry.content(), table, entry.property()).state(), schema);
  }

  private boolean stands(LedgerEntry entry) {
    Long snapshotId = snapshotOf(entry);
    return snapshotId != null && stands(snapshotId);
  }

  private boolean stands(long snapshotId) {
    return history.leadsThrough(snapshotId) || history.mayHaveExpired(snapshotId);
  }

  private boolean isAt(LedgerEntry entry, TableHistory.Commit commit) {
    return Objects.equals(snapshotOf(entry), commit.id());
  }

  /** A run that was killed around its commit has left only the id of its query. */
  private @Nullable Long snapshotOf(LedgerEntry entry) {
    return entry.snapshotId() != null || entry.queryId() == null
        ? entry.snapshotId()
        : history.madeBy(entry.queryId()).map(TableHistory.Commit::id).orElse(null);
  }

  private static Optional<LedgerEntry> latest(Stream<LedgerEntry> entries, String property) {
    return entries.filter(entry -> entry.property().equals(property)).findFirst();
  }

  /** Its snapshot has expired, or was another table's. Reading everything is right either way. */
  private static LoadState unproven(LoadState state) {
    Watermark watermark = state.watermark();
    return new LoadState(
        state.runId(),
        state.configVersion(),
        watermark == null ? null : new Watermark(watermark.column(), null, null, null, null),
        state.definition());
  }

  private static TaskKey taskOf(String property) {
    String codes = property.substring(PREFIX.length());
    int slash = codes.indexOf('/');
    return new TaskKey(
        URLDecoder.decode(codes.substring(0, Math.max(0, slash)), UTF_8),
        URLDecoder.decode(codes.substring(slash + 1), UTF_8));
  }

  private static String encode(String code) {
    return URLEncoder.encode(code.toLowerCase(Locale.ROOT), UTF_8);
  }
}
