package io.icelift.engine;

import io.icelift.lineage.Provenance;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What the engine found out about a query without running it.
 *
 * @param passedThrough for each output column that is a column of the source unchanged, that
 *     column's name in the source
 * @param influences for each output column, what it depends on beside the source's row
 * @param choosingVariables the variables that decide which rows come, and not just their values
 * @param choosesByChance whether the clock or a random function does
 * @param combinesSourceRows what merges or picks among source rows, such as "an aggregate"; null
 *     when every source row is treated on its own
 * @param leavesRowsOut whether it has a filter or join, which can drop a source row
 * @param mayRepeatRows whether one source row can give several
 * @param readsOtherTables whether rows also depend on tables that are not windowed
 */
public record QueryShape(
    Schema schema,
    Map<String, String> passedThrough,
    Map<String, Set<Influence>> influences,
    Set<String> choosingVariables,
    boolean choosesByChance,
    @Nullable String combinesSourceRows,
    boolean leavesRowsOut,
    boolean mayRepeatRows,
    boolean readsOtherTables,
    Provenance provenance) {
  public QueryShape {
    passedThrough = Map.copyOf(passedThrough);
    influences = Map.copyOf(influences);
    choosingVariables = Set.copyOf(choosingVariables);
  }

  /** What can make two readings of one source row give different values. */
  public sealed interface Influence {
    record Variable(String name) implements Influence {}

    /** The clock, or a random function. */
    record Chance() implements Influence {}

    record OtherTable() implements Influence {}
  }
}
