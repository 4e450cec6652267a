package io.icelift.lake.schema;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.PartitionTerm;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.load.Columns;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;

/** Gives a table the partitioning that {@code partition_by} asks for. */
public final class Partitioning {
  private Partitioning() {}

  public static PartitionSpec spec(Schema schema, List<PartitionTerm> terms) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (PartitionTerm term : terms) {
      String column =
          Columns.find(schema, term.column())
              .orElseThrow(
                  () ->
                      new Problem(
                              "partition_by",
                              term.column(),
                              "not a column of the target. "
                                  + Suggestions.forName(term.column(), Columns.names(schema)))
                          .failure())
              .name();
      switch (term.kind()) {
        case IDENTITY -> spec.identity(column);
        case YEAR -> spec.year(column);
        case MONTH -> spec.month(column);
        case DAY -> spec.day(column);
        case HOUR -> spec.hour(column);
        case BUCKET -> spec.bucket(column, term.width());
        case TRUNCATE -> spec.truncate(column, term.width());
      }
    }
    return spec.build();
  }

  /** Changes how new files are partitioned; old files stay as they are. No terms change nothing. */
  public static void apply(Transaction transaction, List<PartitionTerm> terms, List<String> steps) {
    Schema schema = transaction.table().schema();
    List<PartitionField> wanted = spec(schema, terms).fields();
    List<PartitionField> present =
        transaction.table().spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .toList();
    List<PartitionField> added = without(wanted, present);
    List<PartitionField> removed = without(present, wanted);
    if (terms.isEmpty() || (added.isEmpty() && removed.isEmpty())) {
      return;
    }
    UpdatePartitionSpec update = transaction.updateSpec();
    removed.forEach(field -> update.removeField(field.name()));
    added.forEach(
        field ->
            update.addField(
                Expressions.transform(schema.findColumnName(field.sourceId()), field.transform())));
    update.commit();
    steps.add(
        "New files are partitioned by "
            + wanted.stream().map(PartitionField::name).collect(joining(", "))
            + ".");
  }

  private static List<PartitionField> without(
      List<PartitionField> fields, List<PartitionField> others) {
    Function<PartitionField, String> meaning =
        field -> field.transform() + " of " + field.sourceId();
    Set<String> excluded = others.stream().map(meaning).collect(toSet());
    return fields.stream().filter(field -> !excluded.contains(meaning.apply(field))).toList();
  }
}
