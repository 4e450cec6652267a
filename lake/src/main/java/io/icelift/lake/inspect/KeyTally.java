package io.icelift.lake.inspect;

import io.icelift.engine.RowCursor;
import io.icelift.lake.inspect.KeyFates.Role;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowMapper;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.row.RowScope;
import io.icelift.load.Columns;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.relocated.com.google.common.collect.AbstractIterator;
import org.jspecify.annotations.Nullable;

/** Counts a source's rows while it hashes their keys for {@link KeyFates}. */
public final class KeyTally implements Serializable {
  private static final long serialVersionUID = 1L;

  private long rows;
  private long kept;
  private long aged;

  /**
   * How to take a cursor's rows.
   *
   * @param key empty to only count
   * @param flagged whether they end in the condition's answer
   * @param ifDropped null to make no hash of a row that the condition drops
   * @param aged the rows that count as left out, though the condition keeps them
   */
  public record Rules(
      RowMapping mapping,
      List<String> key,
      boolean flagged,
      Role ifKept,
      @Nullable Role ifDropped,
      @Nullable RowScope aged)
      implements Serializable {}

  /** The counts are complete once these have all been taken. */
  public Iterator<Long> hashes(RowCursor cursor, Rules rules) {
    Schema columns = rules.mapping().target();
    int flag = columns.columns().size();
    RowScope old = rules.aged();
    int[] positions =
        Stream.concat(rules.key().stream(), old == null ? Stream.empty() : old.columns().stream())
            .mapToInt(name -> Columns.position(columns, name))
            .toArray();
    Predicate<StructLike> isAged = old == null ? row -> false : old.tester(columns);
    RowMapper mapper = new RowMapper(rules.mapping());
    RowCodec codec = new RowCodec(columns, rules.key());
    Bytes packed = new Bytes();
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Long computeNext() {
        while (cursor.next()) {
          StructLike row = cursor.row();
          boolean keeps = !rules.flagged() || row.get(flag, Boolean.class);
          rows++;
          kept += keeps ? 1 : 0;
          Role role = keeps ? rules.ifKept() : rules.ifDropped();
          if (role == null || positions.length == 0) {
            continue;
          }
          StructLike mapped = mapper.mapOnly(row, positions);
          if (keeps && isAged.test(mapped)) {
            aged++;
            role = Role.LEFT_OUT;
          }
          if (!rules.key().isEmpty()) {
            return role.mark(codec.write(mapped, packed.clear()).hash());
          }
        }
        return endOfData();
      }
    };
  }

  public long rows() {
    return rows;
  }

  public long aged() {
    return aged;
  }

  public long kept() {
    return kept;
  }
}
