package io.icelift.load;

import io.icelift.column.Mask;
import io.icelift.config.WriteMode;
import io.icelift.engine.LoadState;
import io.icelift.engine.ShardedSource;
import io.icelift.engine.TargetTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Guards what a target holds already against a load with other masks, fewer shards or an older
 * date.
 *
 * @param last what this sub-task's last load left
 * @param holdsUnknownRows whether the target has rows, and none of them from a sub-task that shares
 *     it
 */
record EarlierRows(
    LoadInput input,
    RunContext run,
    TargetTable target,
    @Nullable LoadState last,
    boolean holdsUnknownRows) {

  /** Gives what an operator should know, or throws. */
  List<String> check(WriteMode mode) {
    LoadState.Definition before = last == null ? null : last.definition();
    if (last == null && holdsUnknownRows && !input.config().options().adoptsTarget()) {
      throw new IceliftException(
          Fault.CONFIG,
          target.name()
              + " has rows that this sub-task did not load, and would overwrite. Give it another target_table, or set the option adopt_target: true.");
    }
    if (Dates.standsForOneDate(input, mode) && !run.force()) {
      refuseOlderDate(before == null ? dateOfPredecessors() : before.bizDate());
    }
    if (before != null) {
      refuseLostShards(before.shards().keySet());
    }
    Schema columns = target.schema();
    if (columns == null || (last == null && !holdsUnknownRows)) {
      return List.of();
    }
    List<String> changed =
        Masks.changed(before == null ? Map.of() : before.masks(), input, columns);
    if (input.config().options().replaceWhere() != null) {
      changed.forEach(name -> requireText(Columns.find(columns, name).orElseThrow()));
    }
    return changed.isEmpty()
        ? List.of()
        : List.of(afterChangedMasks(String.join(", ", changed), mode));
  }

  /** The refresh of a part keeps the table's types, so asking for one would lead nowhere. */
  private void requireText(NestedField column) {
    Mask mask = input.config().options().columnOptions().masks().get(Columns.fold(column.name()));
    if (mask != null && mask.givesText() && !column.type().equals(Types.StringType.get())) {
      throw Masks.problem(
          column.name(),
          mask,
          "gives text, but the column is %s in %s, of which this load replaces only a part. Drop it there with ALTER TABLE ... DROP COLUMN, which loses its earlier values, or load into a new table."
              .formatted(column.type(), target.name()));
    }
  }

  /**
   * No reread would do: it leaves the rows that the source has lost, and cannot match hashed keys.
   */
  private String afterChangedMasks(String columns, WriteMode mode) {
    boolean scoped = input.config().options().replaceWhere() != null;
    boolean replacesAll = !scoped && (mode == WriteMode.REPLACE || run.fullRefresh());
    boolean adopted = last != null && last.definition() == null;
    if (!replacesAll && !run.fullRefresh() && !adopted && target.hasRows()) {
      throw new IceliftException(
          Fault.CONFIG,
          "The mask or mask_key of "
              + columns
              + " is not the one under which the rows of "
              + target.name()
              + " were loaded, and those would stay as they are. Run once with --full-refresh, or restore it.");
    }
    return "The mask of "
        + columns
        + " has changed. "
        + (replacesAll || !target.hasRows()
            ? "Earlier snapshots"
            : "Rows that this load does not replace, and earlier snapshots,")
        + " of "
        + target.name()
        + " keep the values that they had. Aging with retain_snapshots removes old snapshots.";
  }

  /**
   * A sub-task that was renamed, or moved to another main task, has left its date under its old
   * code.
   */
  private @Nullable LocalDate dateOfPredecessors() {
    return holdsUnknownRows
        ? target.states().values().stream()
            .flatMap(state -> Stream.ofNullable(state.definition()))
            .flatMap(definition -> Stream.ofNullable(definition.bizDate()))
            .max(LocalDate::compareTo)
            .orElse(null)
        : null;
  }

  private void refuseOlderDate(@Nullable LocalDate held) {
    if (held != null && run.bizDate().isBefore(held)) {
      throw new IceliftException(
          Fault.CONFIG,
          target.name()
              + " holds biz_date "
              + held
              + ", and this load would replace that with the older "
              + run.bizDate()
              + ". Backfill oldest first, keep each date with replace_where, or add --force to go back.");
    }
  }

  private void refuseLostShards(Set<String> before) {
    if (input.source() instanceof ShardedSource source && !run.fullRefresh()) {
      Set<String> lost = new TreeSet<>(before);
      source.shards().forEach(shard -> lost.remove(shard.name()));
      if (!lost.isEmpty()) {
        throw new IceliftException(
            Fault.CONFIG,
            "Missing shards, which the last load of "
                + target.name()
                + " read: "
                + ShardLookup.some(lost)
                + ". Restore them, or run once with --full-refresh to load without them.");
      }
    }
  }
}
