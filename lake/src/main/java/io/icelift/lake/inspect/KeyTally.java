package io.icelift.lake.inspect;

import io.icelift.engine.RowCursor;
import io.icelift.lake.inspect.KeyFates.Role;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowMapper;
import io.icelift.lake.row.RowMapping;
import io.icelift.load.Columns;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.relocated.com.google.common.collect.AbstractIterator;
import org.jspecify.annotations.Nullable;

/** Counts a source's rows while it hashes their keys for {@link KeyFates}. */
public final class KeyTally implements Serializable {
  private static final long serialVersionUID = 1L;

  private long rows;
  private long kept;

  /**
   * How to take a cursor's rows.
   *
   * @param key empty to only count
   * @param flagged whether they end in the condition's answer
   * @param ifDropped null to make no hash of a row that the condition drops
   */
  public record Rules(
      RowMapping mapping, List<String> key, boolean flagged, Role ifKept, @Nullable Role ifDropped)
      implements Serializable {}

  /** The counts are complete once these have all been taken. */
  public Iterator<Long> hashes(RowCursor cursor, Rules rules) {
    Schema columns = rules.mapping().target();
    int flag = columns.columns().size();
    int[] positions =
        rules.key().stream().mapToInt(name -> Columns.position(columns, name)).toArray();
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
          if (role != null && positions.length > 0) {
            return role.mark(codec.write(mapper.mapOnly(row, positions), packed.clear()).hash());
          }
        }
        return endOfData();
      }
    };
  }

  public long rows() {
    return rows;
  }

  public long kept() {
    return kept;
  }
}
