package io.icelift.jdbc.dialect;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog tells of how a table could be loaded.
 *
 * @param uniqueKeys the unique indexes on whole columns that cover every row, beside the primary
 *     key
 */
public record TableOutline(
    @Nullable String schema,
    String name,
    boolean view,
    List<Column> columns,
    List<String> primaryKey,
    List<List<String>> uniqueKeys) {
  public TableOutline {
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
    uniqueKeys = List.copyOf(uniqueKeys);
  }

  /**
   * A column.
   *
   * @param type null if it has no Iceberg equivalent
   * @param indexed whether an index starts with it; null if that is unknown
   */
  public record Column(
      String name,
      String typeName,
      @Nullable Type type,
      boolean notNull,
      @Nullable Boolean indexed,
      Stamping stamping) {}

  /** Whether the database itself sets a column when its row changes. */
  public enum Stamping {
    NONE,
    /** {@code ON UPDATE} in its definition. */
    ON_UPDATE,
    /** A trigger assigns to it on update. */
    TRIGGER,
    /** One of those, but a new row gets a constant from the column's default. */
    NOT_ON_INSERT;

    /**
     * How a column is stamped.
     *
     * @param updateTriggers the code of the table's triggers that run before an update
     * @param columnDefault as the catalog shows it
     */
    static Stamping of(
        String column,
        boolean onUpdate,
        @Nullable String updateTriggers,
        @Nullable String columnDefault) {
      if (!onUpdate && (updateTriggers == null || !assigns(updateTriggers, column))) {
        return NONE;
      }
      if (columnDefault != null
          && columnDefault.matches("(?s)(?:\\w+ )?'?(?:\\d|-infinity|epoch).*")) {
        return NOT_ON_INSERT;
      }
      return onUpdate ? ON_UPDATE : TRIGGER;
    }

    /** An assignment starts a statement; a comparison follows IF, AND or a bracket. */
    private static boolean assigns(String code, String column) {
      return Pattern.compile(
              "(?i)(?:[;,]|\\b(?:SET|BEGIN|THEN|ELSE)\\b)\\s*NEW\\.[`\"]?"
                  + Pattern.quote(column)
                  + "[`\"]?\\s*:?=")
          .matcher(code.replaceAll("--.*", ""))
          .find();
    }
  }

  /** From a description, which knows of no index but the primary key's. */
  static TableOutline of(
      Catalog.Entry entry, TableInfo table, boolean view, Function<String, Stamping> stamping) {
    return new TableOutline(
        entry.schema(),
        entry.table(),
        view,
        table.columns().stream()
            .map(
                it ->
                    new Column(
                        it.name(),
                        it.typeName(),
                        it.mapping() == null ? null : it.mapping().type(),
                        it.notNull(),
                        null,
                        stamping.apply(it.name())))
            .toList(),
        table.primaryKey(),
        List.of());
  }
}
