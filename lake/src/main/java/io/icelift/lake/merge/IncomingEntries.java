package io.icelift.lake.merge;

import io.icelift.engine.RowCursor;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowMapper;
import io.icelift.lake.row.RowMapping;
import io.icelift.load.Columns;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Turns a source's rows into entries, and takes their census. */
public final class IncomingEntries extends Entries {
  /** What a cursor's rows are. */
  public enum Shape {
    ROWS,
    /** Rows with one more cell, which is false where the SQL leaves the row out. */
    FLAGGED_ROWS,
    /** Just the key columns, of the rows that the source has. */
    KEYS
  }

  private final RowCursor cursor;
  private final Shape shape;
  private final RowMapper mapper;
  private final Function<StructLike, Bytes> keyOf;
  private final RowCodec all;
  private final RowCodec incr;
  private final int[] identifying;
  private final int flag;
  private final Census census;
  private final Predicate<StructLike> isAged;
  private final boolean skipsAged;
  private final Bytes entry = new Bytes();

  public IncomingEntries(
      RowCursor cursor, Shape shape, RowMapping mapping, MergeRules rules, Census census) {
    boolean keys = shape == Shape.KEYS;
    RowMapping used = keys ? mapping.only(rules.key()) : mapping;
    Schema rows = used.target();
    this.cursor = cursor;
    this.shape = shape;
    this.mapper = new RowMapper(used);
    this.keyOf = rules.keyPacker(rows);
    this.all = new RowCodec(rows, Columns.names(rows));
    this.incr = new RowCodec(rows, keys ? List.of() : rules.tracked());
    this.identifying =
        Stream.concat(
                rules.key().stream(),
                keys
                    ? Stream.empty()
                    : Stream.concat(rules.version().stream(), rules.tracked().stream()))
            .distinct()
            .mapToInt(name -> Columns.position(rows, name))
            .toArray();
    this.flag = rows.columns().size();
    this.census = census;
    this.isAged = keys || rules.aged() == null ? row -> false : rules.aged().tester(rows);
    this.skipsAged = rules.byContent();
  }

  @Override
  @Nullable Entry next() {
    while (cursor.next()) {
      Entry next = entryOf(cursor.row());
      if (next != null) {
        return next;
      }
    }
    census.setInvalidValues(
        shape == Shape.KEYS ? 0 : cursor.invalidValues() + mapper.invalidValues());
    return null;
  }

  /** An aged row counts as left out: the version that the target may hold of it is out of date. */
  private @Nullable Entry entryOf(StructLike incoming) {
    if (shape == Shape.KEYS) {
      Entry.begin(entry, Entry.Kind.PRESENT, keyOf.apply(mapper.mapOnly(incoming, identifying)));
      census.addPresent(entry.size());
      return Entry.of(entry);
    }
    boolean wanted = shape == Shape.ROWS || incoming.get(flag, Boolean.class);

    StructLike row = wanted ? mapper.map(incoming) : mapper.mapOnly(incoming, identifying);
    if (wanted && isAged.test(row)) {
      census.addAged();
      if (skipsAged) {
        return null;
      }
      wanted = false;
    }
    Entry.Kind kind = wanted ? Entry.Kind.ROW : Entry.Kind.LEFT_OUT;
    Bytes key = keyOf.apply(row);
    Entry packed = Entry.of(all.write(row, Entry.begin(entry, kind, key)));
    census.add(kind, row, entry.size(), packed.keyHash(), incr.write(row, key).hash());
    return packed;
  }
}
