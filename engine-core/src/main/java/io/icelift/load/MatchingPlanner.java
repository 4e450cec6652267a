package io.icelift.load;

import io.icelift.EtlSubTaskConfig;
import io.icelift.column.AddedColumn;
import io.icelift.engine.LoadState;
import io.icelift.engine.Matching;
import io.icelift.engine.QueryShape;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Decides how a load's rows meet its target's.
 *
 * @param loaded the columns that reach the target
 * @param otherWriters the sub-tasks that share the target
 */
record MatchingPlanner(LoadInput input, Schema loaded, List<EtlSubTaskConfig> otherWriters) {

  /**
   * Whether other sub-tasks fill their own scopes from other sources, whose keys may be the same.
   */
  static boolean keysPerScope(EtlSubTaskConfig config, List<EtlSubTaskConfig> otherWriters) {
    return config.options().replaceWhere() != null
        && otherWriters.stream()
            .anyMatch(other -> !Objects.equals(other.source(), config.source()));
  }

  /** Keys are matched only to find those that two shards share. */
  Matching forReplace(List<String> key) {
    String shard = shardOutside(key);
    return shard == null
            || !keepsSourceRows(key, shard)
            || !isSourceKey(key, shard)
            || !key.stream().allMatch(this::isLoaded)
        ? new Matching.None()
        : new Matching.ByKey(
            key, List.of(), List.of(), true, false, Matching.Presence.ASSUMED, List.of(), shard);
  }

  /** Whether a key that comes twice must have been in the source twice. */
  private boolean keepsSourceRows(List<String> key, String shard) {
    QueryShape query = input.query();
    return query == null
        || (!query.mayRepeatRows()
            && input.passesThrough(shard)
            && key.stream().allMatch(input::passesThrough));
  }

  /** Takes the definition of the rows that stay, if any do. */
  Matching forUpsert(List<String> key, boolean clears, LoadState.@Nullable Definition old) {
    key.forEach(
        name ->
            Columns.require(loaded, name, "key_fields", String.valueOf(input.config().target())));
    Optional<String> incr = loadedIncr();
    String shard = shardOutside(key);
    boolean keyIsSourceKey = isSourceKey(key, shard);
    if (!keyIsSourceKey && input.query() == null && input.incr() != null && incr.isEmpty()) {
      throw incrNotLoaded("to tell the latest row of a key");
    }
    // Without incr_field, two rows of one key are no versions of each other.
    List<String> version =
        incr.isEmpty()
            ? List.of()
            : Stream.concat(incr.stream(), input.sourceKey().stream())
                .filter(name -> isLoaded(name) && !input.rules().masks().containsKey(name))
                .distinct()
                .toList();
    return new Matching.ByKey(
        key,
        version,
        input.sourceKey().stream().allMatch(this::isLoaded) ? input.sourceKey() : List.of(),
        keyIsSourceKey,
        keysPerScope(input.config(), otherWriters),
        presence(key, clears),
        labels(old),
        shard);
  }

  /** One that the rows lack so far does count, so that they all get it. */
  private List<String> labels(LoadState.@Nullable Definition old) {
    return input.rules().added().stream()
        .filter(column -> column.kind() != AddedColumn.Kind.CONSTANT)
        .map(AddedColumn::name)
        .filter(
            name ->
                isLoaded(name) && (old == null || old.columns().containsKey(Columns.fold(name))))
        .toList();
  }

  private @Nullable String shardOutside(List<String> key) {
    return input
        .loadedShard()
        .filter(column -> isLoaded(column) && !key.contains(column))
        .orElse(null);
  }

  /** A key that is in two shards fails the load, so it need only be unique within each. */
  private boolean isSourceKey(List<String> key, @Nullable String shard) {
    return !input.sourceKey().isEmpty()
        && input.sourceKey().stream()
            .allMatch(column -> key.contains(column) || column.equals(shard));
  }

  /**
   * Compares the columns that are the same in every reading of a source row.
   *
   * @param complete the columns that all of the target's rows have
   */
  Matching forAppend(List<String> complete, boolean clears) {
    List<String> compared =
        Columns.names(loaded).stream()
            .filter(name -> complete.contains(Columns.fold(name)) && isRepeatable(name))
            .toList();
    if (input.incr() != null && loadedIncr().filter(compared::contains).isEmpty()) {
      throw incrNotLoaded("to tell rows that are already loaded");
    }
    if (compared.isEmpty()) {
      throw new Problem(
              "write_mode",
              "append",
              "no column is the same on every run, so rows that are already loaded cannot be told. Use replace with replace_where.")
          .failure();
    }
    return clears
        ? new Matching.None()
        : new Matching.ByContent(
            compared, otherWriters.stream().map(EtlSubTaskConfig::key).toList());
  }

  /** Without a window, each date's or parameter's rows are rows of their own. */
  private boolean isRepeatable(String column) {

    boolean windowed = input.incr() != null;
    AddedColumn.Kind added = input.addedKind(column);
    if (added != AddedColumn.Kind.CONSTANT) {
      return added == AddedColumn.Kind.VARIABLE && !windowed;
    }
    return input
        .influencesOn(column)
        .noneMatch(
            influence ->
                influence instanceof QueryShape.Influence.Chance
                    || (windowed
                        && (influence instanceof QueryShape.Influence.Variable
                            || input.readsSource())));
  }

  private Matching.Presence presence(List<String> key, boolean clears) {
    if (!input.config().options().syncDeletes() || clears) {
      return Matching.Presence.ASSUMED;
    }
    if (input.incr() == null && input.choosingVariables().isEmpty()) {
      return Matching.Presence.INCOMING_ROWS;
    }
    if (!input.readsSource() || !key.stream().allMatch(input::passesThrough)) {
      throw new Problem(
              "options.sync_deletes",
              "true",
              "the key must be made of plain columns of ${source}, so that the source's keys can be read alone. Choose such a key, or remove the option.")
          .failure();
    }
    return Matching.Presence.SOURCE_KEYS;
  }

  private Optional<String> loadedIncr() {
    return input.loadedIncr().filter(this::isLoaded);
  }

  private boolean isLoaded(String column) {
    return Columns.find(loaded, column).isPresent();
  }

  private IceliftException incrNotLoaded(String purpose) {
    return new Problem(
            "incr_field",
            input.config().incrField(),
            "is not among the loaded columns, and is needed there " + purpose + ". Load it.")
        .failure();
  }
}
