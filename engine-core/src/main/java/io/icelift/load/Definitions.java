package io.icelift.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.icelift.EtlSubTaskConfig;
import io.icelift.column.AddedColumn;
import io.icelift.column.ColumnRules;
import io.icelift.config.SourceRef;
import io.icelift.config.TaskOptions;
import io.icelift.config.WriteMode;
import io.icelift.engine.LoadState;
import io.icelift.engine.ShardedSource;
import io.icelift.error.Secrets;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.Variables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** Notices that what defines a target's rows has changed since they were loaded. */
final class Definitions {
  private static final int SERVER_DIGITS = 8;

  private Definitions() {}

  /**
   * The definition of a load that reads everything.
   *
   * @param loaded the columns that reach the target
   * @param target with the field ids that it has once the load is published
   */
  static LoadState.Definition of(
      LoadInput input,
      RunContext run,
      WriteMode mode,
      List<String> key,
      Schema loaded,
      Schema target) {
    EtlSubTaskConfig config = input.config();
    TransformSql sql = input.sql();
    TaskOptions options = config.options();
    boolean dependsOnZone = !sql.text().isEmpty() || !options.columnTypes().isEmpty();
    String scope = Objects.requireNonNullElse(options.replaceWhere(), "");
    String fingerprint =
        digest(
            Stream.concat(
                    Stream.of(
                        identity(input),
                        dependsOnZone ? run.zone().normalized().getId() : "",
                        Columns.fold(Objects.requireNonNullElse(config.incrField(), "")),
                        mode.toString(),
                        SqlScripts.normalized(sql.text(), sql.syntax()),
                        SqlScripts.normalized(scope, config.syntax())),
                    constants(input.rules()))
                .toList());
    // The date in a column labels the load. A parameter there goes into every row's value.
    String selection =
        digest(
            sql.variables().stream()
                .filter(
                    name -> name.equals(Variables.BIZ_DATE) || !Variables.BUILT_IN.contains(name))
                .filter(
                    name ->
                        input.choosingVariables().contains(name)
                            || (mode == WriteMode.UPSERT && !name.equals(Variables.BIZ_DATE)))
                .map(run.variables()::valueOf)
                .toList());
    Map<String, String> columns = new TreeMap<>();
    Columns.retyped(loaded, options.columnTypes())
        .columns()
        .forEach(column -> columns.put(Columns.fold(column.name()), typeName(column.type())));
    return new LoadState.Definition(
        fingerprint,
        selection,
        key.stream().map(Columns::fold).sorted().toList(),
        columns,
        fieldIds(target, columns.keySet()),
        List.copyOf(columns.keySet()),
        Masks.fingerprints(input.rules()),
        Dates.standsForOneDate(input, mode) ? run.bizDate() : null,
        servers(input));
  }

  /**
   * Says why rows loaded under the old definition may differ from what the new one gives; empty if
   * they cannot. A lost column is no such reason: the values that it had stay.
   */
  static Optional<String> change(
      LoadState.Definition old, LoadState.Definition now, WriteMode mode) {
    if (!old.fingerprint().equals(now.fingerprint())
        || !now.shards().entrySet().containsAll(old.shards().entrySet())) {
      return Optional.of("the source, incr_field, write mode, SQL or an added constant changed");
    }
    for (String column : new TreeSet<>(now.columns().keySet())) {
      String oldType = old.columns().get(column);
      if (oldType == null) {
        return Optional.of("column " + column + " is new");
      }
      // A change of type can rewrite values without moving incr_field.
      if (mode == WriteMode.UPSERT && !oldType.equals(now.columns().get(column))) {
        return Optional.of("column " + column + " changed its type");
      }
    }
    return Optional.empty();
  }

  /** Without the columns that someone has since dropped, renamed or replaced. */
  static LoadState.Definition stillIn(Schema target, LoadState.Definition old) {
    Map<String, Integer> fieldIds = fieldIds(target, old.columns().keySet());
    fieldIds.entrySet().retainAll(old.fieldIds().entrySet());
    Map<String, String> columns = new HashMap<>(old.columns());
    columns.keySet().retainAll(fieldIds.keySet());
    return old.withColumns(
        columns, fieldIds, old.complete().stream().filter(columns::containsKey).toList());
  }

  /** The new definition, for a load that leaves old rows as they are. */
  static LoadState.Definition continuing(LoadState.Definition old, LoadState.Definition now) {
    return now.withColumns(
        now.columns(),
        now.fieldIds(),
        now.complete().stream().filter(old.complete()::contains).toList());
  }

  private static Map<String, Integer> fieldIds(Schema target, Set<String> names) {
    Map<String, Integer> ids = new HashMap<>();
    names.forEach(
        name -> Columns.find(target, name).ifPresent(field -> ids.put(name, field.fieldId())));
    return ids;
  }

  // Nested types print their field ids, which say nothing about the rows.
  static String typeName(Type type) {
    return type.toString().replaceAll("\\d+: ", "");
  }

  private static Stream<String> constants(ColumnRules rules) {
    return rules.added().stream()
        .filter(column -> column.kind() == AddedColumn.Kind.CONSTANT)
        .map(column -> Columns.fold(column.name()) + "=" + column.text())
        .sorted();
  }

  private static Map<String, String> servers(LoadInput input) {
    Map<String, String> servers = new HashMap<>();
    if (input.source() instanceof ShardedSource source) {
      source
          .shards()
          .forEach(
              shard ->
                  servers.put(
                      shard.name(),
                      digest(List.of(server(shard.ref()))).substring(0, SERVER_DIGITS)));
    }
    return servers;
  }

  // Credentials and driver settings can change without the rows changing.
  private static String server(SourceRef.Database table) {
    return Secrets.redactUrls(table.datasource().jdbcUrl()).replaceFirst("\\?.*", "");
  }

  private static String identity(LoadInput input) {
    if (input.source() instanceof ShardedSource) {
      // One more shard changes nothing about the rows of the others.
      return "shards";
    }
    String table = input.source() == null ? "" : input.source().description().name();
    if (input.config().source() instanceof SourceRef.Database database && !table.isEmpty()) {
      return server(database) + table.substring(database.datasource().name().length());
    }
    return table;
  }

  private static String digest(List<String> parts) {
    String joined = parts.stream().map(part -> part.length() + ":" + part).collect(joining());
    return UUID.nameUUIDFromBytes(joined.getBytes(UTF_8)).toString().replace("-", "");
  }
}
