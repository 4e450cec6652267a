package io.icelift.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.PartitionTerm;
import io.icelift.config.TaskOptions;
import io.icelift.config.WriteMode;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.sql.Variables;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** What the business date means for a snapshot, and for a replace. */
final class Dates {
  private static final String COLUMN = "dt";
  private static final int DAYS_LOOKED_BACK = 100;
  private static final String BIZ_DATE = "${biz_date}";
  private static final Pattern BIZ_DATE_AS_TEXT =
      Pattern.compile("(?i)\\$\\{biz_date:yyyy[-/]?MM[-/]?dd}");

  private Dates() {}

  /** The scopes of a snapshot and of those on the days before it, latest first. */
  static Stream<String> recentScopes(EtlSubTaskConfig config, RunContext run) {
    String scope = requireNonNull(asScopedReplace(config).options().replaceWhere());
    return IntStream.rangeClosed(0, DAYS_LOOKED_BACK)
        .mapToObj(days -> new Variables(run.bizDate().minusDays(days), run.parameters()))
        .map(variables -> variables.fill(scope, config.syntax()));
  }

  /**
   * A snapshot spelt out: it adds the date as a column, partitions by it, and replaces that date.
   */
  static EtlSubTaskConfig asScopedReplace(EtlSubTaskConfig config) {
    TaskOptions options = config.options();
    Map.Entry<String, String> column =
        options.columnOptions().added().entrySet().stream()
            .filter(entry -> entry.getKey().equalsIgnoreCase(COLUMN))
            .findFirst()
            .orElse(Map.entry(COLUMN, BIZ_DATE));
    String date = column.getValue();
    if (!date.equalsIgnoreCase(BIZ_DATE) && !BIZ_DATE_AS_TEXT.matcher(date).matches()) {
      throw new Problem(
              "options.add_columns.dt",
              date,
              "a snapshot keeps its date in this column. Write \"${biz_date:yyyyMMdd}\" to have it as text, or remove the entry.")
          .failure();
    }
    boolean asText = options.columnTypes().keySet().stream().anyMatch(COLUMN::equalsIgnoreCase);
    String scope = COLUMN + " = " + (asText ? "'" + date + "'" : date);
    List<PartitionTerm> partitionBy = new ArrayList<>(config.partitionBy());
    if (partitionBy.stream().noneMatch(term -> term.column().equalsIgnoreCase(COLUMN))) {
      partitionBy.add(0, new PartitionTerm(PartitionTerm.Kind.IDENTITY, column.getKey(), 0));
    }
    return config.with(
        partitionBy,
        options.scoped(
            options.replaceWhere() == null
                ? scope
                : scope + " AND (" + options.replaceWhere() + ")",
            options.columnOptions().adding(column.getKey(), date)));
  }

  static void requireColumnFree(EtlSubTaskConfig config, Schema read) {
    if (config.writeMode() == WriteMode.SNAPSHOT && Columns.find(read, COLUMN).isPresent()) {
      throw new Problem(
              "write_mode",
              "snapshot",
              "adds the column dt, and the rows have one already. Rename that in a query, or list it in exclude_columns.")
          .failure();
    }
  }

  /** Today's copy may stand for today or, as in a nightly run, for yesterday. */
  static void requireRecent(RunContext run) {
    LocalDate today = LocalDate.now(run.zone());
    if (!run.force()
        && (run.bizDate().isBefore(today.minusDays(1)) || run.bizDate().isAfter(today))) {
      throw new IceliftException(
          Fault.CONFIG,
          "A snapshot copies the source as it is today, "
              + today
              + ", which is not how it "
              + (run.bizDate().isAfter(today) ? "will be" : "was")
              + " on biz_date "
              + run.bizDate()
              + ". Add --force to store it under that date all the same, in place of any snapshot of that day.");
    }
  }

  /**
   * Whether the load's rows depend on the date, and replace those of whichever date came before.
   */
  static boolean standsForOneDate(LoadInput input, WriteMode mode) {
    TaskOptions options = input.config().options();
    String scope = requireNonNullElse(options.replaceWhere(), "");
    return mode == WriteMode.REPLACE
        && !Variables.usedIn(scope, input.config().syntax()).contains(Variables.BIZ_DATE)
        && (input.sql().variables().contains(Variables.BIZ_DATE)
            || options.columnOptions().added().values().stream()
                .anyMatch(AddedColumns::usesBizDate));
  }
}
