package io.icelift.spark.sql;

import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.spark.SparkV2Filters;
import org.apache.iceberg.types.Type;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/** Spark's predicates as Iceberg expressions, for skipping rows that Spark would drop anyway. */
final class Pushdown {
  private Pushdown() {}

  /** True wherever all the predicates are. One that has no equal in Iceberg is left out. */
  static Expression of(Stream<Predicate> predicates, Schema schema) {
    return predicates
        .map(predicate -> convert(predicate, schema))
        .reduce(Expressions.alwaysTrue(), Expressions::and);
  }

  private static Expression convert(Predicate predicate, Schema schema) {
    try {
      Expression converted = SparkV2Filters.convert(predicate);
      // To Spark NaN is the largest number, but files' bounds leave it out.
      boolean usable =
          converted != null
              && Binder.boundReferences(schema.asStruct(), List.of(converted), true).stream()
                  .map(id -> schema.findType(id).typeId())
                  .noneMatch(type -> type == Type.TypeID.FLOAT || type == Type.TypeID.DOUBLE);
      return usable ? converted : Expressions.alwaysTrue();
    } catch (ValidationException
        | IllegalArgumentException
        | UnsupportedOperationException noEqual) {
      return Expressions.alwaysTrue();
    }
  }
}
