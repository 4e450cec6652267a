package io.icelift.lake.merge;

import io.icelift.config.WriteMode;
import io.icelift.engine.ComparisonPlan;
import io.icelift.engine.Coverage;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.Row;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowScope;
import io.icelift.load.Columns;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How a target is compared with its source.
 *
 * @param merge by content where there is no key
 * @param latestPerKey whether of a key's rows only the latest belongs in the target
 * @param upserts whether the next load replaces rows, and finds a key outside the scope too
 * @param syncsDeletes whether the next load is incremental, and deletes the keys that the source
 *     lacks
 * @param judgesExtra see {@link ComparisonPlan#judgesExtra}
 * @param deletesExtra see {@link ComparisonPlan#deletesExtra}
 */
public record DiffRules(
    MergeRules merge,
    List<String> compared,
    boolean latestPerKey,
    boolean upserts,
    boolean syncsDeletes,
    boolean judgesExtra,
    boolean deletesExtra,
    int shown)
    implements Serializable {

  /** Takes the loaded columns as the target has them. */
  public static DiffRules of(
      ComparisonPlan plan, Schema columns, @Nullable RowScope scope, @Nullable RowScope aged) {
    LoadPlan next = plan.next();
    Coverage coverage = plan.coverage();
    boolean byKey = next.matching() instanceof Matching.ByKey;
    boolean keyless = coverage.key().isEmpty();
    MergeRules merge =
        byKey
            ? MergeRules.of(next, columns, scope, aged)
            : new MergeRules(
                next.target().name().toString(),
                columns,
                keyless ? coverage.compared() : coverage.key(),
                List.of(),
                List.of(),
                keyless,
                false,
                MergeRules.NewerRow.NEVER,
                false,
                false,
                scope,
                aged,
                List.of(),
                null,
                true);
    return new DiffRules(
        merge,
        coverage.compared(),
        byKey,
        next.mode() == WriteMode.UPSERT,
        merge.deletesAbsent() && next.rows().window() != null,
        plan.judgesExtra(),
        plan.deletesExtra(),
        plan.shown());
  }

  /** The scope, if rows outside it are of no concern. */
  public @Nullable RowScope bounds() {
    return upserts && !merge.keysPerScope() ? null : merge.scope();
  }

  /** Packs whole rows. */
  RowCodec allColumns() {
    return new RowCodec(merge.columns(), Columns.names(merge.columns()));
  }

  /**
   * For one thread: from a whole packed row to its compared columns. The result is valid until the
   * next call.
   */
  UnaryOperator<ByteBuffer> comparedPart() {
    int width = merge.columns().columns().size();
    if (compared.size() == width) {
      return UnaryOperator.identity();
    }
    RowCodec all = allColumns();
    RowCodec some = new RowCodec(merge.columns(), compared);
    Row row = new Row(width);
    Bytes packed = new Bytes();
    return whole -> some.write(all.read(whole.duplicate(), row), packed.clear()).view();
  }
}
