package io.icelift.lake.schema;

import static java.util.stream.Collectors.joining;

import io.icelift.config.PartitionTerm;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.evolution.Managed;
import io.icelift.load.Columns;
import java.util.List;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.transforms.Transforms;

/** Gives a table the partitioning that {@code partition_by} asks for. */
public final class Partitioning {
  private Partitioning() {}

  /** What a partition field or a sort field computes, whatever it is named. */
  record Term(String transform, int sourceId) {
    static Term of(PartitionField field) {
      return new Term(field.transform().toString(), field.sourceId());
    }

    static Term of(SortField field) {
      return new Term(field.transform().toString(), field.sourceId());
    }

    Term from(int otherId) {
      return new Term(transform, otherId);
    }

    UnboundTerm<?> over(Schema schema) {
      return Expressions.transform(
          schema.findColumnName(sourceId), Transforms.fromString(transform));
    }

    String describe(Schema schema) {
      String column = schema.findColumnName(sourceId);
      return transform.equals("identity") ? column : transform + "(" + column + ")";
    }
  }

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
      add(spec, column, term);
    }
    return spec.build();
  }

  /** Takes the term's column as the schema spells it. */
  public static PartitionSpec.Builder add(
      PartitionSpec.Builder spec, String column, PartitionTerm term) {
    return switch (term.kind()) {
      case IDENTITY -> spec.identity(column);
      case YEAR -> spec.year(column);
      case MONTH -> spec.month(column);
      case DAY -> spec.day(column);
      case HOUR -> spec.hour(column);
      case BUCKET -> spec.bucket(column, term.width());
      case TRUNCATE -> spec.truncate(column, term.width());
    };
  }

  /** Changes how new files are partitioned; old files stay as they are. No terms change nothing. */
  public static void apply(Transaction transaction, List<PartitionTerm> terms, List<String> steps) {
    if (terms.isEmpty()) {
      return;
    }
    PartitionSpec wanted = spec(transaction.table().schema(), terms);
    if (Managed.isManaged(transaction.table().properties())) {
      steps.add("partition_by has no effect: the table's YAML file says how it is partitioned.");
    } else if (evolve(transaction, wanted.fields().stream().map(Term::of).toList())) {
      steps.add(
          "New files are partitioned by "
              + wanted.fields().stream().map(PartitionField::name).collect(joining(", "))
              + ".");
    }
  }

  /** Takes fields over the table's own schema, and tells whether they differ from the table's. */
  static boolean evolve(Transaction transaction, List<Term> wanted) {
    Schema schema = transaction.table().schema();
    List<PartitionField> present = inUse(transaction.table().spec());
    List<Term> added =
        wanted.stream()
            .filter(term -> present.stream().map(Term::of).noneMatch(term::equals))
            .toList();
    List<PartitionField> removed =
        present.stream().filter(field -> !wanted.contains(Term.of(field))).toList();
    if (added.isEmpty() && removed.isEmpty()) {
      return false;
    }
    UpdatePartitionSpec update = transaction.updateSpec();
    removed.forEach(field -> update.removeField(field.name()));
    added.forEach(term -> update.addField(term.over(schema)));
    update.commit();
    return true;
  }

  /** Format version 1 keeps removed fields, as void ones. */
  static List<PartitionField> inUse(PartitionSpec spec) {
    return spec.fields().stream().filter(field -> !field.transform().isVoid()).toList();
  }
}
