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
          Problem.reading(
              "custom_sql", query.sql(), () -> SqlScripts.statements(query.sql(), config.syntax()));
      if (statements.size() != 1) {
        throw new Problem("custom_sql", query.sql(), "a load takes exactly one query.").failure();
      }
      return new TransformSql(statements.get(0), config.syntax(), true);
    }
    if (transform instanceof Transform.Condition condition) {
      String text =
          Problem.reading(
              "custom_sql",
              condition.sql(),
              () -> SqlScripts.condition(condition.sql(), sourceSyntax));
      return new TransformSql(text, sourceSyntax, false);
    }
    return new TransformSql("", sourceSyntax, false);
  }

  Set<String> variables() {
    return Variables.usedIn(text, syntax);
  }

  FilledSql filled(Variables variables) {
    return Problem.reading("custom_sql", text, () -> variables.fillAndLocate(text, syntax));
  }
}
