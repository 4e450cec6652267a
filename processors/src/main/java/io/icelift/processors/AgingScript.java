package io.icelift.processors;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.config.Names;
import io.icelift.config.TableName;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.maintain.Maintenance;
import io.icelift.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the statements of an Aging row into operations, so that they run under the same guards. */
final class AgingScript {
  private static final String TABLE = "table";
  private static final String OLDER_THAN = "older_than";

  /** Each procedure's parameters, in Iceberg's order. */
  private static final Map<String, List<String>> PROCEDURES =
      Map.of(
          "expire_snapshots",
              List.of(
                  TABLE,
                  OLDER_THAN,
                  "retain_last",
                  "max_concurrent_deletes",
                  "stream_results",
                  "snapshot_ids",
                  "clean_expired_metadata"),
          "remove_orphan_files",
              List.of(
                  TABLE,
                  OLDER_THAN,
                  "location",
                  "dry_run",
                  "max_concurrent_deletes",
                  "file_list_view",
                  "equal_schemes",
                  "equal_authorities",
                  "prefix_mismatch_mode",
                  "prefix_listing",
                  "stream_results"),
          "rewrite_data_files", List.of(TABLE, "strategy", "sort_order", "options", "where"));

  /**
   * Those that would change the outcome. The others left unread only tune Spark's way of working.
   */
  private static final Set<String> REFUSED =
      Set.of("snapshot_ids", "file_list_view", "strategy", "sort_order", "options", "where");

  private final AgingOptions options;
  private final boolean allowEmpty;
  private final Function<String, Instant> times;
  private List<String> inUse = List.of();

  record Operation(TableName table, Maintenance maintenance, boolean dryRun) {}

  /** Takes what evaluates an expression for a time. */
  AgingScript(AgingOptions options, boolean allowEmpty, Function<String, Instant> times) {
    this.options = options;
    this.allowEmpty = allowEmpty;
    this.times = times;
  }

  /** Reads all of them before any runs, and throws if one cannot. */
  List<Operation> read(List<String> statements) {
    List<Operation> operations = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    statements.forEach(sql -> read(sql, operations, problems));
    if (!problems.isEmpty()) {
      throw Problem.failure(problems);
    }
    return operations;
  }

  /**
   * What is wrong with statements whose variables are not filled in yet, as far as that can be
   * told.
   */
  List<Problem> problems(List<String> statements) {
    List<Problem> problems = new ArrayList<>();
    statements.forEach(
        sql -> read(sql.replaceAll("\\$\\{[^{}]*+}", "1"), new ArrayList<>(), problems));
    return problems;
  }

  private void read(String sql, List<Operation> operations, List<Problem> problems) {
    try {
      Statement statement = Statement.of(sql);
      if (statement instanceof Statement.Use use) {
        inUse = use.name();
      } else if (statement instanceof Statement.Delete delete) {
        operations.add(delete(delete));
      } else if (statement instanceof Statement.Call call) {
        call(call).ifPresent(operations::add);
      } else {
        throw notAging();
      }
    } catch (IllegalArgumentException e) {
      problems.add(new Problem("custom_sql", sql, String.valueOf(e.getMessage())));
    }
  }

  private Operation delete(Statement.Delete delete) {
    // Spark would take a last WHERE for the table's alias, and delete every row.
    if ("".equals(delete.condition())) {
      throw new IllegalArgumentException("it ends after WHERE. Complete the condition.");
    }
    TableName table = resolve(delete.table(), inUse);
    return new Operation(
        table,
        new Maintenance.DeleteWhere(
            requireNonNullElse(delete.condition(), "TRUE"),
            requireNonNullElse(delete.alias(), table.table()),
            allowEmpty),
        options.dryRun());
  }

  private Optional<Operation> call(Statement.Call call) {
    List<String> name = call.procedure();
    String procedure = name.get(name.size() - 1).toLowerCase(Locale.ROOT);
    Map<String, Statement.Argument> arguments = arguments(procedure, call);
    boolean inOtherCatalog =
        name.size() > 2 && !(!inUse.isEmpty() && inUse.get(0).equals(name.get(0)));
    TableName table =
        resolve(
            Names.dotted(
                text(arguments, TABLE)
                    .orElseThrow(
                        () ->
                            new IllegalArgumentException(
                                "name the table, like table => 'ods.orders'."))),
            inOtherCatalog ? name.subList(0, 1) : inUse);
    Instant olderThan =
        Optional.ofNullable(arguments.get(OLDER_THAN))
            .map(time -> times.apply(time.sql()))
            .orElse(null);
    Maintenance maintenance =
        switch (procedure) {
          case "expire_snapshots" ->
              new Maintenance.ExpireSnapshots(
                  options.expiry().age(), olderThan, retainLast(arguments.get("retain_last")));
          case "remove_orphan_files" ->
              options.orphans() == null
                  ? null
                  : new Maintenance.RemoveOrphanFiles(
                      olderThan == null
                          ? options.orphans().age()
                          : Duration.between(olderThan, Instant.now()),
                      text(arguments, "location").orElse(null));
          default -> new Maintenance.Compact();
        };
    boolean dryRun =
        options.dryRun()
            || (arguments.containsKey("dry_run") && Cells.flag(arguments.get("dry_run").sql()));
    return Optional.ofNullable(maintenance).map(it -> new Operation(table, it, dryRun));
  }

  private static Map<String, Statement.Argument> arguments(String procedure, Statement.Call call) {
    List<String> parameters = PROCEDURES.get(procedure);
    if (parameters == null) {
      throw notAging();
    }
    if (call.arguments().size() > parameters.size()) {
      throw new IllegalArgumentException(
          procedure + " takes at most " + parameters.size() + " arguments. Remove the others.");
    }
    Map<String, Statement.Argument> arguments = new HashMap<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      Statement.Argument argument = call.arguments().get(i);
      String name = requireNonNullElse(argument.name(), parameters.get(i));
      if (argument.sql().equalsIgnoreCase("NULL") && parameters.contains(name)) {
        continue;
      }
      if (!parameters.contains(name)) {
        throw new IllegalArgumentException(
            procedure + " has no argument " + name + ". " + Suggestions.forName(name, parameters));
      }
      if (REFUSED.contains(name)) {
        throw new IllegalArgumentException(
            "Aging does not take the argument "
                + name
                + ". Remove it, or run the statement with the General processor.");
      }
      if (arguments.put(name, argument) != null) {
        throw new IllegalArgumentException("gives " + name + " twice. Remove one.");
      }
    }
    return arguments;
  }

  private static Optional<String> text(Map<String, Statement.Argument> arguments, String name) {
    Statement.Argument argument = arguments.get(name);
    if (argument != null && argument.text() == null) {
      throw new IllegalArgumentException("write " + name + " as plain text in quotes.");
    }
    return Optional.ofNullable(argument).map(Statement.Argument::text);
  }

  private static @Nullable Integer retainLast(Statement.@Nullable Argument argument) {
    if (argument != null && !argument.sql().matches("[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException("write retain_last as a whole number above zero.");
    }
    return argument == null ? null : Integer.valueOf(argument.sql());
  }

  /** Completes a name from the catalog and namespace that are in use. */
  private static TableName resolve(List<String> name, List<String> inUse) {
    Stream<String> start =
        name.size() > 2
            ? Stream.empty()
            : inUse.stream().limit(name.size() == 2 ? 1 : inUse.size());
    List<String> parts = Stream.concat(start, name.stream()).toList();
    if (parts.size() < 3) {
      throw new IllegalArgumentException(
          "a lake table is written catalog.namespace.table, like iceberg.ods.orders.");
    }
    return TableName.of(parts);
  }

  private static IllegalArgumentException notAging() {
    return new IllegalArgumentException(
        "Aging runs DELETE and CALL of expire_snapshots, remove_orphan_files and rewrite_data_files. Run other statements with the General processor.");
  }
}
