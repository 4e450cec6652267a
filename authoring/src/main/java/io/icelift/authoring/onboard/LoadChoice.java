package io.icelift.authoring.onboard;

import static java.util.stream.Collectors.toSet;

import io.icelift.jdbc.dialect.TableOutline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * How to load a table, and why. It is incremental only where an update cannot go unseen or be
 * doubled, as far as the catalog tells.
 *
 * @param incrField null for a full copy on each run
 * @param key of the upsert; empty for a full copy
 */
public record LoadChoice(
    @Nullable String incrField, List<String> key, String reason, List<String> warnings) {
  private static final Pattern CHANGE_TIME =
      Pattern.compile(
          "(?:gmt|sys|row|record|date|time|dt)?(?:last)?(?:updated?|modified|modify|modification|changed?|upd|mod)(?:at|on|time|date|datetime|timestamp|ts|dt)?"
              + "|mtime|utime|writedate|(?:最后)?(?:更新|修改)时间");
  private static final Pattern CREATION_TIME =
      Pattern.compile("(?:gmt)?(?:created?|insert(?:ed)?)(?:at|on|time|date)?|创建时间");

  public LoadChoice {
    key = List.copyOf(key);
    warnings = List.copyOf(warnings);
  }

  static LoadChoice of(TableOutline table) {
    List<String> key = table.primaryKey().isEmpty() ? uniqueKey(table) : table.primaryKey();
    Optional<TableOutline.Column> best =
        table.columns().stream()
            .filter(
                column ->
                    isTime(column)
                        && (column.stamping() != TableOutline.Stamping.NONE
                            || isNamed(column, CHANGE_TIME)))
            .filter(column -> column.stamping() != TableOutline.Stamping.NOT_ON_INSERT)
            // A row whose key moved with each change would be kept once for every change.
            .filter(column -> !key.contains(column.name()))
            .min(
                Comparator.comparing(
                        (TableOutline.Column column) ->
                            column.stamping() == TableOutline.Stamping.NONE)
                    .thenComparing(column -> !isType(column, Type.TypeID.TIMESTAMP))
                    .thenComparing(column -> !column.notNull())
                    .thenComparing(column -> !Boolean.TRUE.equals(column.indexed())));
    if (best.isEmpty()) {
      return fullCopy(whyNoColumn(table));
    }
    TableOutline.Column column = best.get();
    if (key.isEmpty()) {
      return fullCopy(
          "no key, so a changed row could not replace its old one; set key_fields, and incr_field to "
              + column.name());
    }
    String reason =
        switch (column.stamping()) {
          case ON_UPDATE -> "the database sets it on update";
          case TRIGGER -> "a trigger sets it on update";
          default -> "named like a time of change";
        };
    return new LoadChoice(
        column.name(),
        key,
        reason + (table.primaryKey().isEmpty() ? "; the key is a unique index" : ""),
        warnings(column));
  }

  private static LoadChoice fullCopy(String reason) {
    return new LoadChoice(null, List.of(), reason, List.of());
  }

  private static String whyNoColumn(TableOutline table) {
    for (TableOutline.Column column : table.columns()) {
      if (isTime(column) && column.stamping() == TableOutline.Stamping.NOT_ON_INSERT) {
        return column.name() + " defaults to a constant, so new rows could be missed";
      }
      if (!isTime(column) && isNamed(column, CHANGE_TIME)) {
        return column.name() + " is " + column.typeName() + ", not a time";
      }
    }
    return table.columns().stream()
        .filter(column -> isTime(column) && isNamed(column, CREATION_TIME))
        .findFirst()
        .map(
            column ->
                "no time of change; if rows are only ever added, set incr_field to "
                    + column.name())
        .orElse("no time of change");
  }

  private static List<String> warnings(TableOutline.Column column) {
    List<String> warnings = new ArrayList<>();
    if (column.stamping() == TableOutline.Stamping.NONE) {
      warnings.add(
          "the database does not set "
              + column.name()
              + ", so a change that leaves it alone is missed. Check that every writer sets it, or clear incr_field.");
    }
    if (!column.notNull()) {
      warnings.add(
          column.name()
              + " may be NULL, and every run reads those rows again. Make it NOT NULL in the source.");
    }
    if (Boolean.FALSE.equals(column.indexed())) {
      warnings.add(
          "no index starts with "
              + column.name()
              + ", so every run scans the whole table. Add one in the source.");
    }
    return warnings;
  }

  /** The shortest without a nullable column: a unique index admits any number of NULLs. */
  private static List<String> uniqueKey(TableOutline table) {
    Set<String> required =
        table.columns().stream()
            .filter(TableOutline.Column::notNull)
            .map(TableOutline.Column::name)
            .collect(toSet());
    return table.uniqueKeys().stream()
        .filter(required::containsAll)
        .min(Comparator.comparingInt(List::size))
        .orElse(List.of());
  }

  private static boolean isTime(TableOutline.Column column) {
    return isType(column, Type.TypeID.TIMESTAMP) || isType(column, Type.TypeID.DATE);
  }

  private static boolean isType(TableOutline.Column column, Type.TypeID type) {
    return column.type() != null && column.type().typeId() == type;
  }

  private static boolean isNamed(TableOutline.Column column, Pattern name) {
    return name.matcher(column.name().toLowerCase(Locale.ROOT).replaceAll("[_ -]", "")).matches();
  }
}
