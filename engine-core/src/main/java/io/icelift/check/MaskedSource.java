package io.icelift.check;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.Check;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Rows;
import io.icelift.error.Problem;
import io.icelift.lineage.Dataset;
import io.icelift.load.Columns;
import io.icelift.sql.ClearValues;
import io.icelift.sql.SqlSyntax;
import java.util.HashSet;
import java.util.Set;

/**
 * The tables that a masked load reads, and their columns that the masks hide. An engine would put
 * those into its logs and onto its disks if a check read them.
 */
record MaskedSource(Set<String> tables, Set<String> columns, SqlSyntax syntax) {
  static MaskedSource of(LoadPlan plan, SqlSyntax syntax) {
    Set<Dataset> read = new HashSet<>();
    Set<String> columns = plan.rules().masks().keySet();
    if (plan.rows().source() != null) {
      read.addAll(plan.rows().source().datasets());
    }
    if (plan.rows() instanceof Rows.Query query) {
      read.addAll(query.shape().provenance().tables());
      columns = new ClearValues(query.sql(), syntax, columns).names();
    }
    return new MaskedSource(
        read.stream()
            .map(it -> Columns.fold(it.parts().get(it.parts().size() - 1)))
            .collect(toSet()),
        columns,
        syntax);
  }

  void refuseReadingBy(Check check) {
    if (check.rule() instanceof Check.Sql sql) {
      new ClearValues(sql.query(), syntax, columns)
          .readFrom(tables)
          .ifPresent(
              column -> {
                throw new Problem(
                        "options.checks",
                        check.name(),
                        "may read masked columns (%s) of the source in the clear, which the engine's logs and disks could then get. Beside the source, name only columns that have no mask."
                            .formatted(column))
                    .failure();
              });
    }
  }
}
