package io.icelift.server.schema;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.CustomSql;
import io.icelift.config.Datasources;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.SourceRef;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import io.icelift.config.TableName;
import io.icelift.config.TaskOptions;
import io.icelift.error.IceliftException;
import io.icelift.lake.schema.Change;
import io.icelift.load.Columns;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import io.icelift.store.TaskRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the sub-tasks that use a table or a column. It reads their SQL as words, with no engine,
 * and would rather name one too many than miss one.
 */
public final class Impact {
  private static final String WORD = "[\\p{L}\\p{Nd}_]";
  private static final Pattern WORDS = Pattern.compile(WORD + "+");
  private static final Pattern ALL_COLUMNS =
      Pattern.compile("(?:\\b(?:select|distinct|all|set|insert) |, |\\.)\\*");
  private static final Pattern BY_POSITION = Pattern.compile("\\binsert (?:into|overwrite) ");
  private static final String WRITING = "(\\b(?:into|update|overwrite|table|delete from) )?";

  private final List<SubTask> subTasks = new ArrayList<>();

  public enum Access {
    READS,
    WRITES
  }

  public record Use(String mainCode, String subCode, Access access) {}

  /** Takes its SQL in lower case, without comments and backticks. */
  private record SubTask(EtlSubTaskConfig config, Set<String> words, String sql) {
    Set<Access> accessTo(TableName table, Pattern inSql) {
      Set<Access> access = EnumSet.noneOf(Access.class);
      if (config.target() != null && config.target().folded().equals(table.folded())) {
        access.add(Access.WRITES);
      }
      if (config.source() instanceof SourceRef.Lake lake
          && lake.name().folded().equals(table.folded())) {
        access.add(Access.READS);
      }
      inSql
          .matcher(sql)
          .results()
          .forEach(match -> access.add(match.group(1) == null ? Access.READS : Access.WRITES));
      return access;
    }

    boolean touches(String path) {
      String folded = Columns.fold(path);
      Predicate<String> names = name -> (folded + ".").startsWith(Columns.fold(name) + ".");
      boolean mentioned = words.contains(firstWord(folded));
      if (config.customSql() != null && !(config.customSql() instanceof CustomSql.Condition)) {
        return mentioned || ALL_COLUMNS.matcher(sql).find() || BY_POSITION.matcher(sql).find();
      }
      TaskOptions options = config.options();
      return options.excludeColumns().stream().noneMatch(names)
          ? options.columns().isEmpty() || mentioned
          : sql.contains(folded);
    }
  }

  /** Of the rows that are switched on. */
  Impact(List<TaskRows> tasks, Set<String> catalogs, List<TableName> tables) {
    this(tasks, catalogs, tables, row -> !SubTaskParser.isSwitchedOff(row), Impact::main);
  }

  /** Parses only the rows that name one of these tables. */
  private Impact(
      List<TaskRows> tasks,
      Set<String> catalogs,
      List<TableName> tables,
      Predicate<SubRow> counts,
      Function<MainRow, Optional<MainTask>> mainOf) {
    Set<String> wanted =
        tables.stream().map(table -> firstWord(Columns.fold(table.table()))).collect(toSet());
    for (TaskRows task : tasks) {
      Map<SubRow, Set<String>> candidates = new LinkedHashMap<>();
      for (SubRow row : task.subs()) {
        Set<String> words = words(row);
        if (!Collections.disjoint(words, wanted) && counts.test(row)) {
          candidates.put(row, words);
        }
      }
      if (!candidates.isEmpty()) {
        mainOf
            .apply(task.main())
            .map(main -> new SubTaskParser(main, new Datasources(List.of()), catalogs))
            .ifPresent(
                parser ->
                    candidates.forEach(
                        (row, words) ->
                            subTasks.add(
                                new SubTask(parser.parse(row).config(), words, sql(row)))));
      }
    }
    subTasks.sort(Comparator.comparing(sub -> sub.config().key().toString()));
  }

  /** The sub-tasks that read each table, switched on or off. */
  public static Map<TableName, List<EtlSubTaskConfig>> readers(
      List<TaskRows> tasks, Set<String> catalogs, List<TableName> tables) {
    return having(Access.READS, tasks, catalogs, tables);
  }

  /** The sub-tasks that write a table, switched on or off. */
  public static List<EtlSubTaskConfig> writers(
      List<TaskRows> tasks, Set<String> catalogs, TableName table) {
    return having(Access.WRITES, tasks, catalogs, List.of(table)).getOrDefault(table, List.of());
  }

  private static Map<TableName, List<EtlSubTaskConfig>> having(
      Access access, List<TaskRows> tasks, Set<String> catalogs, List<TableName> tables) {
    Impact impact =
        new Impact(tasks, catalogs, tables, row -> true, row -> main(row).or(() -> bare(row)));
    Map<TableName, List<EtlSubTaskConfig>> users = new LinkedHashMap<>();
    for (TableName table : tables) {
      users.put(
          table,
          impact.usersOf(table).entrySet().stream()
              .filter(user -> user.getValue().contains(access))
              .map(user -> user.getKey().config())
              .toList());
    }
    return users;
  }

  private Map<SubTask, Set<Access>> usersOf(TableName table) {
    String name = Columns.fold(String.join(".", table.namespace()) + "." + table.table());
    Pattern inSql =
        Pattern.compile(
            WRITING
                + "(?<![\\p{L}\\p{Nd}_.])(?:"
                + Pattern.quote(Columns.fold(table.catalog()))
                + "\\.)?"
                + Pattern.quote(name)
                + "(?!"
                + WORD
                + ")");
    String word = firstWord(Columns.fold(table.table()));
    Map<SubTask, Set<Access>> users = new LinkedHashMap<>();
    subTasks.stream()
        .filter(sub -> sub.words().contains(word))
        .forEach(sub -> users.put(sub, sub.accessTo(table, inSql)));
    return users;
  }

  List<SchemaReply.TableChange> describe(TableName table, List<Change> changes) {
    if (changes.isEmpty()) {
      return List.of();
    }
    Map<SubTask, Set<Access>> users = usersOf(table);
    return changes.stream()
        .map(
            change ->
                new SchemaReply.TableChange(
                    table.toString(),
                    change.kind(),
                    change.column(),
                    change.description(),
                    !change.refused(),
                    change.reason(),
                    uses(users, change)))
        .toList();
  }

  private static List<Use> uses(Map<SubTask, Set<Access>> users, Change change) {
    List<Use> uses = new ArrayList<>();
    users.forEach(
        (sub, accesses) -> {
          for (Access access : accesses) {
            // A writer is concerned by a column that it lacks, if that must have a value.
            boolean mustFill =
                access == Access.WRITES
                    && (change.kind() == Change.Kind.ADD_COLUMN
                        || change.kind() == Change.Kind.MAKE_REQUIRED
                        || change.kind() == Change.Kind.SET_DEFAULT);
            if (change.column() == null || mustFill || sub.touches(change.column())) {
              uses.add(new Use(sub.config().mainCode(), sub.config().subCode(), access));
            }
          }
        });
    return uses;
  }

  private static Optional<MainTask> main(MainRow row) {
    try {
      return MainTask.parse(row);
    } catch (IceliftException broken) {
      // Its sub-tasks will run again once it is corrected.
      return bare(row);
    }
  }

  private static Optional<MainTask> bare(MainRow row) {
    return MainTask.parse(new MainRow(row.mainCode(), null, null, null, null, null, null, null));
  }

  private static Set<String> words(SubRow row) {
    return Stream.of(
            row.sourceTable(),
            row.targetTable(),
            row.customSql(),
            row.incrField(),
            row.keyFields(),
            row.options())
        .filter(Objects::nonNull)
        .flatMap(cell -> WORDS.matcher(Columns.fold(cell)).results())
        .map(MatchResult::group)
        .collect(toSet());
  }

  private static String firstWord(String name) {
    return WORDS.matcher(name).results().map(MatchResult::group).findFirst().orElse(name);
  }

  private static String sql(SubRow row) {
    String sql = requireNonNullElse(row.customSql(), "");
    try {
      sql = SqlScripts.normalized(sql, SqlSyntax.SPARK);
    } catch (IllegalArgumentException unreadable) {
      sql = sql.replaceAll("\\s+", " ");
    }
    return Columns.fold(sql).replace("`", "").replaceAll(" ?\\. ?", ".");
  }
}
