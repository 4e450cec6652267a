package io.icelift.load;

import io.icelift.column.AddedColumn;
import io.icelift.config.TaskOptions;
import io.icelift.config.WriteMode;
import io.icelift.engine.Coverage;
import io.icelift.engine.Matching;
import io.icelift.engine.QueryShape;
import io.icelift.engine.Rows;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.Variables;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a target can be held to: which of its rows and columns must equal the source's.
 *
 * @param loaded the columns that reach the target
 * @param shared whether other sub-tasks load the target too
 */
record CoveragePlanner(
    LoadInput input, WriteMode mode, Schema loaded, Matching matching, boolean shared) {
  /** A condition is the source's SQL, which nothing here parses. It may well match too much. */
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)\\b(?:now|today|yesterday|curdate|curtime|localtime(?:stamp)?|(?:current|utc)[_ ](?:date|time|timestamp)"
              + "|get(?:utc)?date|sys(?:utc)?(?:date|datetime|datetimeoffset|timestamp)|(?:clock|statement|transaction)_timestamp)\\b"
              + "|\\bunix_timestamp \\( \\)|\\bage \\(");

  /** Takes the load's rows without a window. */
  Coverage of(Rows all) {
    List<String> steady =
        matching instanceof Matching.ByContent append
            ? append.compared()
            : Columns.names(loaded).stream().filter(this::isSteady).toList();
    List<String> key = key(steady);
    List<String> compared =
        Columns.names(loaded).stream()
            .filter(name -> steady.contains(name) || key.contains(name))
            .toList();
    return new Coverage(all, key, compared, whyMore(steady));
  }

  private List<String> key(List<String> steady) {
    if (matching instanceof Matching.ByKey byKey) {
      return byKey.key();
    }
    List<String> key = input.key();
    if (mode == WriteMode.APPEND) {
      // A row of another sub-task or date may have the same key, and each version of a row does.
      boolean keyed =
          input.incr() != null
              && !input.sourceKey().isEmpty()
              && !holdsOthersRows()
              && !dependsOnVariables(steady);
      key =
          keyed
              ? Stream.concat(input.sourceKey().stream(), input.loadedIncr().stream())
                  .distinct()
                  .toList()
              : List.of();
    }
    return steady.containsAll(key) ? key : List.of();
  }

  private @Nullable String whyMore(List<String> steady) {
    if (mode.replaces()) {
      return null;
    }
    if (holdsOthersRows()) {
      return "other sub-tasks load it too, and no replace_where tells whose rows are whose";
    }
    List<String> identifying = matching instanceof Matching.ByKey byKey ? byKey.key() : steady;
    if (dependsOnVariables(identifying)) {
      return "runs with other dates or parameters may have loaded them";
    }
    if (choosesByClock() || identifying.stream().anyMatch(this::isByChance)) {
      return "its SQL reads the clock, so earlier runs may have loaded them";
    }
    if (input.config().options().onChange() == TaskOptions.OnChange.KEEP) {
      return "on_change: keep leaves what an earlier source or SQL gave";
    }
    return mode == WriteMode.APPEND && keepsVersions()
        ? "an append keeps the earlier versions of a row"
        : null;
  }

  /** Without incr_field, an append collects whatever the source has held at any run. */
  private boolean keepsVersions() {
    IncrColumn incr = input.incr();
    List<String> key = input.primaryKey().isEmpty() ? input.key() : input.primaryKey();
    return incr == null || (!key.isEmpty() && !key.contains(incr.name()));
  }

  private boolean choosesByClock() {
    QueryShape query = input.query();
    return query == null
        ? CLOCK.matcher(SqlScripts.normalized(input.sql().text(), input.sql().syntax())).find()
        : query.choosesByChance();
  }

  private boolean isByChance(String column) {
    return input.influencesOn(column).anyMatch(QueryShape.Influence.Chance.class::isInstance);
  }

  private boolean holdsOthersRows() {
    return shared && input.config().options().replaceWhere() == null;
  }

  /** Whether another date or parameter gives other rows, as these columns tell rows apart. */
  private boolean dependsOnVariables(List<String> identifying) {
    Stream<String> inColumns = identifying.stream().flatMap(this::variablesIn);
    return Stream.concat(input.choosingVariables().stream(), inColumns)
            .anyMatch(name -> name.equals(Variables.BIZ_DATE) || !Variables.BUILT_IN.contains(name))
        || identifying.stream()
            .anyMatch(name -> input.addedKind(name) == AddedColumn.Kind.VARIABLE);
  }

  /** A row that an upsert leaves alone keeps the date of the run that wrote it. */
  private boolean isSteady(String column) {
    AddedColumn.Kind added = input.addedKind(column);
    boolean labelsTheRun =
        added == AddedColumn.Kind.VARIABLE
            || variablesIn(column).anyMatch(Variables.BUILT_IN::contains);
    return added != AddedColumn.Kind.OF_THE_RUN
        && !isByChance(column)
        && (mode.replaces() || !labelsTheRun);
  }

  private Stream<String> variablesIn(String column) {
    return input
        .influencesOn(column)
        .flatMap(
            it ->
                it instanceof QueryShape.Influence.Variable variable
                    ? Stream.of(variable.name())
                    : Stream.empty());
  }
}
