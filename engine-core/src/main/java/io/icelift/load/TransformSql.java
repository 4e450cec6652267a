package io.icelift.load;

import io.icelift.EtlSubTaskConfig;
import io.icelift.Transform;
import io.icelift.config.SourceRef;
import io.icelift.error.Problem;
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
  private static final Set<String> WINDOWING =
      Set.of(Variables.SOURCE, Variables.WATERMARK_FROM, Variables.WATERMARK_TO);

  static TransformSql of(EtlSubTaskConfig config, Transform transform) {
    SourceRef source = config.source();
    SqlSyntax sourceSyntax = source == null ? SqlSyntax.SPARK : source.syntax();
    // A processor's text has not been through the row parser.
    if (transform instanceof Transform.Query query) {
      List<String> statements = asProblem(query.sql(), () -> SqlScripts.statements(query.sql()));
      if (statements.size() != 1) {
        throw new Problem("custom_sql", query.sql(), "a load takes exactly one query.").failure();
      }
      return new TransformSql(statements.get(0), SqlSyntax.SPARK, true);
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

  /** Whether a row's values can depend on the run's date or parameters. */
  boolean usesRunVariables() {
    return !WINDOWING.containsAll(variables());
  }

  /** The run's date and parameters, where they decide which rows are loaded. */
  List<String> choosingRunVariables() {
    return Variables.choosingIn(text, syntax).stream()
        .filter(name -> !WINDOWING.contains(name))
        .toList();
  }

  /** Whether a row that is left out today may well have been wanted on another run. */
  boolean choosesByVariables() {
    return !Set.of(Variables.SOURCE).containsAll(Variables.choosingIn(text, syntax));
  }

  String filled(Variables variables) {
    return asProblem(text, () -> variables.fill(text, syntax));
  }

  private static <T> T asProblem(String sql, Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      throw new Problem("custom_sql", sql, String.valueOf(e.getMessage())).failure();
    }
  }
}
