package io.icelift.load;

import io.icelift.EtlSubTaskConfig;
import io.icelift.Transform;
import io.icelift.config.SourceRef;
import io.icelift.error.Problem;
import io.icelift.sql.FilledSql;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Variables;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A transform's SQL with the rules by which to read it.
 *
 * @param text empty for a plain copy
 */
record TransformSql(String text, SqlSyntax syntax, boolean isQuery) {

  static TransformSql of(EtlSubTaskConfig config, Transform transform) {
    SourceRef source = config.source();
    SqlSyntax sourceSyntax = source == null ? config.syntax() : source.syntax();
    // A processor's text has not been through the row parser.
    if (transform instanceof Transform.Query query) {
      List<String> statements =
          asProblem(query.sql(), () -> SqlScripts.statements(query.sql(), config.syntax()));
      if (statements.size() != 1) {
        throw new Problem("custom_sql", query.sql(), "a load takes exactly one query.").failure();
      }
      return new TransformSql(statements.get(0), config.syntax(), true);
    }
    if (transform instanceof Transform.Condition condition) {
      String text =
          asProblem(condition.sql(), () -> SqlScripts.condition(condition.sql(), sourceSyntax));
      return new TransformSql(text, sourceSyntax, false);
    }
    return new TransformSql("", sourceSyntax, false);
  }

  Set<String> variables() {
    return Variables.usedIn(text, syntax);
  }

  FilledSql filled(Variables variables) {
    return asProblem(text, () -> variables.fillAndLocate(text, syntax));
  }

  private static <T> T asProblem(String sql, Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      throw new Problem("custom_sql", sql, String.valueOf(e.getMessage())).failure();
    }
  }
}
