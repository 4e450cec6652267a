package io.icelift.config;

import static java.util.stream.Collectors.joining;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.sql.SqlSyntax;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A parsed row of {@code t_etl_v2_main}. */
public final class MainTask {
  /** The most sub-tasks that one main task may have. */
  public static final int MOST_SUB_TASKS = 10_000;

  private static final int MOST_CONCURRENCY = 256;

  public enum EngineType {
    SPARK,
    TRINO;

    /** How queries, statements and {@code replace_where} are written. */
    public SqlSyntax syntax() {
      return this == SPARK ? SqlSyntax.SPARK : SqlSyntax.TRINO;
    }
  }

  private final String code;
  private final EngineType engineType;
  private final @Nullable String sourceDb;
  private final int concurrency;
  private final OptionValues options;

  private MainTask(MainRow row, Cells cells) {
    code = Cells.trim(row.mainCode());
    engineType =
        cells.parse(
            "engine_type",
            row.engineType(),
            text -> Cells.choice(text, EngineType.class),
            EngineType.SPARK);
    sourceDb = Cells.text(row.sourceDb());
    concurrency =
        cells.parse(
            "concurrency", row.concurrency(), text -> Cells.integer(text, 1, MOST_CONCURRENCY), 1);
    options = OptionValues.parse(row.options(), cells);
    TaskOptionsParser.parse(options);
  }

  /**
   * Parses a row; empty if the task is switched off, whatever else its row holds.
   *
   * @throws IceliftException of {@link Fault#USAGE}, naming every problem of the row
   */
  public static Optional<MainTask> parse(MainRow row) {
    Cells cells = new Cells();
    if (!cells.parse("task_status", row.taskStatus(), Cells::flag, true)) {
      return Optional.empty();
    }
    MainTask task = new MainTask(row, cells);
    if (!cells.problems().isEmpty()) {
      throw task.refusal(cells.problems());
    }
    return Optional.of(task);
  }

  /** Stops the whole task for problems of its row. */
  public IceliftException refusal(List<Problem> problems) {
    return new IceliftException(
        Fault.USAGE,
        "Main task "
            + code
            + " has a bad row in t_etl_v2_main:"
            + problems.stream().map(problem -> "\n  " + problem).collect(joining()));
  }

  public String code() {
    return code;
  }

  public EngineType engineType() {
    return engineType;
  }

  public @Nullable String sourceDb() {
    return sourceDb;
  }

  public int concurrency() {
    return concurrency;
  }

  /** The keys of its {@code options}, which are defaults for its sub-tasks. */
  public Set<String> optionKeys() {
    return Set.copyOf(options.keys());
  }

  OptionValues options() {
    return options;
  }
}
