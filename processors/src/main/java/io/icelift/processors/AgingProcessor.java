package io.icelift.processors;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.config.CustomSql;
import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import io.icelift.maintain.Maintenance;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Deletes expired rows, compacts, expires snapshots and removes orphan files, as a row's options
 * declare or its statements say. A table that fails keeps no other from being aged.
 */
public final class AgingProcessor implements SubTaskProcessor {

  /** Takes a row with nothing to load and an option that only aging has. */
  @Override
  public boolean match(EtlSubTaskConfig config) {
    return config.source() == null
        && config.customSql() == null
        && config.target() != null
        && config.options().others().keySet().stream().anyMatch(AgingOptions.KEYS::contains);
  }

  @Override
  public Set<String> optionKeys() {
    return AgingOptions.KEYS;
  }

  @Override
  public boolean supportsDryRun() {
    return true;
  }

  @Override
  public List<Problem> validate(EtlSubTaskConfig config) {
    AgingOptions options = AgingOptions.of(config.options());
    List<Problem> problems = new ArrayList<>(options.problems());
    problems.addAll(
        UnusedColumns.withSource(
            config,
            "has no effect on aging, which goes by target_table and the option time_field. Clear it."));
    if (config.customSql() == null && config.target() == null) {
      problems.add(
          new Problem(
              "target_table",
              null,
              "name the table to age, like iceberg.ods.orders or iceberg.ods.*, or write statements in custom_sql."));
    } else if (config.customSql() != null
        && !(config.customSql() instanceof CustomSql.Statements)) {
      problems.add(
          new Problem(
              "custom_sql",
              config.customSql().text(),
              "Aging takes whole DELETE and CALL statements. Write those, or clear it and set the options time_field and retain."));
    } else if (config.customSql() != null
        && config.target() != null
        && options.deletion() != null) {
      problems.add(
          new Problem(
              "options.retain",
              String.valueOf(config.options().others().get("retain")),
              "has no effect beside statements. Clear custom_sql, or set retain: null."));
    }
    if (config.customSql() instanceof CustomSql.Statements script) {
      problems.addAll(
          new AgingScript(options, true, time -> Instant.EPOCH).problems(script.statements()));
    }
    return problems;
  }

  @Override
  public void execute(IEngineSession session, EtlSubTaskConfig config) {
    AgingOptions options = AgingOptions.of(config.options());
    List<AgingScript.Operation> operations =
        config.customSql() instanceof CustomSql.Statements script
            ? new AgingScript(options, config.options().allowEmpty(), session::evaluateTime)
                .read(script.statements().stream().map(session::fill).toList())
            : declared(session, requireNonNull(config.target()), options);
    Map<TableName, IceliftException> failures = new LinkedHashMap<>();
    for (AgingScript.Operation operation : operations) {
      try {
        // Expiring the snapshots of a table in trouble could take away the way back.
        if (!failures.containsKey(operation.table())) {
          var unused =
              operation.dryRun()
                  ? session.preview(operation.table(), operation.maintenance())
                  : session.maintain(operation.table(), operation.maintenance());
        }
      } catch (IceliftException e) {
        if (Set.of(Fault.CANCELLED, Fault.USAGE, Fault.INTERNAL).contains(e.fault())) {
          throw e;
        }
        failures.put(operation.table(), e);
      }
    }
    if (!failures.isEmpty()) {
      IceliftException first = failures.values().iterator().next();
      throw new IceliftException(
          first.fault(),
          failures.values().stream().map(IceliftException::getMessage).collect(joining("\n")),
          first);
    }
  }

  private static List<AgingScript.Operation> declared(
      IEngineSession session, TableName target, AgingOptions options) {
    List<TableName> tables = session.tables(target);
    if (tables.isEmpty()) {
      session.note("No table matches " + target + ".");
    }
    Maintenance.DeleteOlder deletion = options.deletion();
    Set<TableName> undated =
        deletion != null && target.isPattern()
            ? without(deletion.timeField(), tables, session)
            : Set.of();
    return tables.stream()
        .flatMap(
            table ->
                Stream.of(
                        undated.contains(table) ? null : deletion,
                        new Maintenance.Compact(),
                        options.expiry(),
                        options.orphans())
                    .filter(Objects::nonNull)
                    .map(
                        maintenance ->
                            new AgingScript.Operation(table, maintenance, options.dryRun())))
        .toList();
  }

  /** The tables that lack a column, and so are only maintained. That cannot be all of them. */
  private static Set<TableName> without(
      String column, List<TableName> tables, IEngineSession session) {
    List<TableName> lacking =
        tables.stream().filter(table -> lacks(table, column, session)).toList();
    if (!lacking.isEmpty() && lacking.size() == tables.size()) {
      throw new Problem(
              "options.time_field",
              column,
              "none of the " + tables.size() + " tables has this column. Check its name.")
          .failure();
    }
    if (!lacking.isEmpty()) {
      session.note(
          "These tables have no column "
              + column
              + ", so they keep all their rows: "
              + lacking.stream().map(TableName::table).collect(joining(", "))
              + ".");
    }
    return Set.copyOf(lacking);
  }

  private static boolean lacks(TableName table, String column, IEngineSession session) {
    try {
      return session
          .columns(table)
          .filter(schema -> Columns.find(schema, column).isEmpty())
          .isPresent();
    } catch (IceliftException unreadable) {
      // It fails by itself when its turn comes.
      return false;
    }
  }
}
