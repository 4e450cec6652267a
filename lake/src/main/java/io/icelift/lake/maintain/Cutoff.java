package io.icelift.lake.maintain;

import io.icelift.lake.row.RowScope;
import io.icelift.load.Columns;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.TimeBound;
import io.icelift.maintain.TimeFormat;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.NamedReference;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** A {@link TimeBound}, as it applies to a table's files and rows. */
public record Cutoff(TimeBound bound) implements Serializable {

  /** Where a row's value lies. A NULL lies nowhere. */
  public enum Side {
    OLDER,
    NEWER,
    UNREADABLE
  }

  public Cutoff {
    long unused = bound.position();
  }

  /** The cutoff that a retention gives now. */
  public static Cutoff of(Table table, Maintenance.DeleteOlder rule, ZonedDateTime now) {
    return new Cutoff(TimeBound.of(table.schema(), table.name(), rule, now));
  }

  public NestedField column() {
    return bound.column();
  }

  public @Nullable String format() {
    return bound.format();
  }

  public Cutoff by(String task) {
    return new Cutoff(bound.by(task));
  }

  /** The cutoff that a condition states, if it is nothing but an upper bound on a time. */
  public static Optional<Cutoff> statedBy(Expression condition, Schema schema) {
    return boundOf(condition, schema).map(Cutoff::new);
  }

  private static Optional<TimeBound> boundOf(Expression condition, Schema schema) {
    boolean inclusive = condition.op() == Expression.Operation.LT_EQ;
    if (!(condition instanceof UnboundPredicate<?> limit)
        || !(inclusive || limit.op() == Expression.Operation.LT)
        || !(limit.term() instanceof NamedReference<?> name)) {
      return Optional.empty();
    }
    NestedField column = schema.asStruct().field(name.name());
    Object literal = limit.literal().value();
    if (column == null) {
      return Optional.empty();
    }
    if (column.type().typeId() == Type.TypeID.DATE && literal instanceof Integer days) {
      return Optional.of(
          new TimeBound(column, DateTimeUtil.daysToIsoDate(days), null, inclusive, null));
    }
    if (column.type() instanceof Types.TimestampType timestamp && literal instanceof Long micros) {
      return Optional.of(
          new TimeBound(
              column,
              timestamp.shouldAdjustToUTC()
                  ? DateTimeUtil.microsToIsoTimestamptz(micros)
                  : DateTimeUtil.microsToIsoTimestamp(micros),
              null,
              inclusive,
              null));
    }
    return TimeFormat.of(literal.toString())
        .filter(format -> TimeBound.needsFormat(column.type()))
        .map(
            format ->
                new TimeBound(column, literal.toString(), format.toString(), inclusive, null));
  }

  /** Whether rows of a time that has yet to come would count as aged. */
  public boolean isAfter(ZonedDateTime now) {
    return bound.firstKept() > TimeBound.at(column(), format(), now).firstKept();
  }

  /** See {@link TimeBound#placeholders}. */
  public Cutoff placeholders() {
    return new Cutoff(bound.placeholders());
  }

  /** The rows that stay and have a real time. */
  RowScope currentRows() {
    return new Both(rows(Side.NEWER), placeholders().rows(Side.OLDER));
  }

  public RowScope rows(Side side) {
    return new OnSide(this, side);
  }

  /** Whether a file's partition or statistics prove that all of its rows are older. */
  boolean covers(FileScanTask task, Schema schema) {
    DataFile file = task.file();
    int id = column().fieldId();
    if (format() == null) {
      Expression older = pruning(Side.OLDER);
      return ResidualEvaluator.of(task.spec(), older, true).residualFor(task.partition()).op()
              == Expression.Operation.TRUE
          || new StrictMetricsEvaluator(schema, older).eval(file);
    }
    // Between two bounds there may be values that are no times.
    Object only = PartitionUtil.constantsMap(task).get(id);
    ByteBuffer lower = file.lowerBounds() == null ? null : file.lowerBounds().get(id);
    if (only == null
        && lower != null
        && file.upperBounds() != null
        && lower.equals(file.upperBounds().get(id))
        && file.nullValueCounts() != null
        && Objects.equals(file.nullValueCounts().get(id), 0L)) {
      only = Conversions.fromByteBuffer(column().type(), lower);
    }
    return only != null && sides().apply(only) == Side.OLDER;
  }

  @Override
  public String toString() {
    return bound.toString();
  }

  /** For one thread. */
  private Function<Object, Side> sides() {
    long firstKept = bound.firstKept();
    String format = format();
    if (format == null) {
      return cell -> ((Number) cell).longValue() < firstKept ? Side.OLDER : Side.NEWER;
    }
    TimeFormat spelling = TimeFormat.parse(format);
    return cell -> {
      Long time = spelling.read(cell.toString());
      return time == null ? Side.UNREADABLE : time < firstKept ? Side.OLDER : Side.NEWER;
    };
  }

  private Expression pruning(Side side) {
    Object literal = side == Side.UNREADABLE ? null : literal();
    // Iceberg takes a NULL partition to lie below every bound.
    Expression known = Expressions.notNull(column().name());
    if (literal == null) {
      return known;
    }
    Expression older =
        bound.inclusive()
            ? Expressions.lessThanOrEqual(column().name(), literal)
            : Expressions.lessThan(column().name(), literal);
    return Expressions.and(known, side == Side.OLDER ? older : older.negate());
  }

  /** Null if the column's order is not that of time. */
  private @Nullable Object literal() {
    String format = format();
    String value = bound.value();
    if (format == null) {
      return bound.position();
    }
    if (isText(column().type())) {
      return TimeFormat.parse(format).sortsAsText() ? value : null;
    }
    return column().type().typeId() == Type.TypeID.DECIMAL
        ? new BigDecimal(value)
        : Long.valueOf(value);
  }

  private static boolean isText(Type type) {
    return type.typeId() == Type.TypeID.STRING;
  }

  private record Both(RowScope first, RowScope second) implements RowScope {
    @Override
    public String text() {
      return first.text();
    }

    @Override
    public List<String> columns() {
      return first.columns();
    }

    @Override
    public Expression pruning() {
      return Expressions.and(first.pruning(), second.pruning());
    }

    @Override
    public Predicate<StructLike> tester(Schema rows) {
      return first.tester(rows).and(second.tester(rows));
    }
  }

  private record OnSide(Cutoff cutoff, Side side) implements RowScope {
    @Override
    public String text() {
      return cutoff.toString();
    }

    @Override
    public List<String> columns() {
      return List.of(cutoff.column().name());
    }

    @Override
    public Expression pruning() {
      return cutoff.pruning(side);
    }

    @Override
    public Predicate<StructLike> tester(Schema rows) {
      int position = Columns.position(rows, cutoff.column().name());
      Function<Object, Side> sides = cutoff.sides();
      return row -> {
        Object cell = row.get(position, Object.class);
        return cell != null && sides.apply(cell) == side;
      };
    }
  }
}
