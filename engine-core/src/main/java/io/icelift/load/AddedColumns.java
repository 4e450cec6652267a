package io.icelift.load;

import io.icelift.column.AddedColumn;
import io.icelift.error.Problem;
import io.icelift.sql.Value;
import io.icelift.sql.Variables;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;

/** Gives the entries of {@code add_columns} their types and values. */
final class AddedColumns {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{\\s*([^}]*?)\\s*}");
  private static final Pattern LOAD_TIME = Pattern.compile("(?i)\\$\\{\\s*load_time\\s*}");
  private static final Pattern RUN_ID = Pattern.compile("(?i)\\$\\{\\s*run_id\\s*}");
  private static final Pattern DATE =
      Pattern.compile("(?i)\\$\\{\\s*biz_date\\s*(?:[-+]\\s*\\d+\\s*)?}");
  private static final Pattern ANY_BIZ_DATE = Pattern.compile("(?i)\\$\\{\\s*biz_date\\b");
  private static final Pattern WHOLE_NUMBER = Pattern.compile("0|-?[1-9]\\d{0,17}");
  // Taken for text, these would fill the column with their own name.
  private static final Pattern MEANT_AS_VARIABLE =
      Pattern.compile(
          "(?i)[${\\s]*(?:load_time|biz_date|run_id|current_(?:date|timestamp)|sysdate)[()}\\s]*|now\\(\\)");

  private AddedColumns() {}

  /** Takes the columns that the load has without them. */
  static List<AddedColumn> of(Map<String, String> texts, Schema read, RunContext run) {
    Set<String> taken = new HashSet<>(Columns.names(read).stream().map(Columns::fold).toList());
    List<AddedColumn> added = new ArrayList<>();
    texts.forEach(
        (name, text) -> {
          String option = "options.add_columns." + name;
          if (name.isBlank() || !taken.add(Columns.fold(name))) {
            throw new Problem(
                    option,
                    text,
                    "the load has a column of that name already, or the name is blank. Choose another, or list the source's in exclude_columns.")
                .failure();
          }
          added.add(Problem.reading(option, text, () -> column(name, text, run)));
        });
    return added;
  }

  static boolean usesBizDate(String text) {
    return ANY_BIZ_DATE.matcher(text).find();
  }

  private static AddedColumn column(String name, String text, RunContext run) {
    if (LOAD_TIME.matcher(text).matches()) {
      return new AddedColumn(
          name,
          Types.TimestampType.withZone(),
          DateTimeUtil.microsFromInstant(Instant.now()),
          AddedColumn.Kind.OF_THE_RUN);
    }
    if (!REFERENCE.matcher(text).find()) {
      return constant(name, text);
    }
    if (LOAD_TIME.matcher(text).find()) {
      throw new IllegalArgumentException(
          "${load_time} is a timestamp, and no part of a text. Give it a column of its own.");
    }
    Variables variables = run.variables().with("run_id", new Value.Text(run.runId()));
    String filled =
        REFERENCE
            .matcher(text)
            .replaceAll(match -> Matcher.quoteReplacement(variables.valueOf(match.group(1))));
    if (DATE.matcher(text).matches()) {
      return new AddedColumn(
          name,
          Types.DateType.get(),
          DateTimeUtil.daysFromDate(LocalDate.parse(filled)),
          AddedColumn.Kind.VARIABLE);
    }
    return new AddedColumn(
        name,
        Types.StringType.get(),
        filled,
        RUN_ID.matcher(text).find() ? AddedColumn.Kind.OF_THE_RUN : AddedColumn.Kind.VARIABLE);
  }

  private static AddedColumn constant(String name, String text) {
    if (MEANT_AS_VARIABLE.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "would be stored as that very text. Write \"${load_time}\", \"${biz_date}\" or \"${run_id}\".");
    }
    return WHOLE_NUMBER.matcher(text).matches()
        ? new AddedColumn(name, Types.LongType.get(), Long.valueOf(text), AddedColumn.Kind.CONSTANT)
        : new AddedColumn(name, Types.StringType.get(), text, AddedColumn.Kind.CONSTANT);
  }
}
