package io.icelift.store;

import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SecretReferences;
import io.icelift.config.SubRow;
import io.icelift.error.Secrets;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A task's rows as a config version keeps them.
 *
 * @param content JSON, without credentials
 * @param digest tells contents apart. Datasource passwords have no part in it, so it cannot be used
 *     to guess one.
 */
record ConfigSnapshot(String content, String digest) {
  private static final Pattern URL_LIKE = Pattern.compile("(?:jdbc:|\\b\\w+://)[^\\s'\"]+");

  static ConfigSnapshot of(TaskRows rows) {
    List<DatasourceRow> datasources =
        rows.datasources().stream()
            .filter(
                row ->
                    Codes.fold(row.sourceDb()).equals(Codes.fold(rows.main().sourceDb()))
                        || rows.subs().stream().anyMatch(rows.usersOf(row.sourceDb())))
            .map(ConfigSnapshot::masked)
            .toList();
    return new ConfigSnapshot(
        json(rows, datasources, ConfigSnapshot::maskUrls),
        Digests.sha256(
            json(rows, datasources, UnaryOperator.identity()).getBytes(StandardCharsets.UTF_8)));
  }

  private static DatasourceRow masked(DatasourceRow row) {
    String password = row.password();
    boolean showable =
        password == null || password.isEmpty() || SecretReferences.isReference(password);
    return new DatasourceRow(
        row.sourceDb(),
        row.jdbcUrl() == null ? null : Secrets.redactUrls(row.jdbcUrl()),
        row.username(),
        showable ? password : Secrets.MASK,
        row.maxConnections(),
        row.options() == null ? null : maskUrls(Secrets.redactOptions(row.options())));
  }

  /** Only within URLs: in SQL, {@code token=5} is a condition. */
  private static String maskUrls(String cell) {
    return URL_LIKE
        .matcher(cell)
        .replaceAll(url -> Matcher.quoteReplacement(Secrets.redactUrls(url.group())));
  }

  private static String json(
      TaskRows rows, List<DatasourceRow> datasources, UnaryOperator<String> shown) {
    return Json.write(
        Map.of(
            "main",
            table(MainRow.class, List.of(rows.main()), shown).get(0),
            "subs",
            table(SubRow.class, rows.subs(), shown),
            "datasources",
            table(DatasourceRow.class, datasources, shown)));
  }

  /**
   * The cells that are not NULL, by column name, in an order that does not depend on the server.
   */
  private static <R extends Record> List<Map<String, String>> table(
      Class<R> type, List<R> rows, UnaryOperator<String> shown) {
    List<Map<String, String>> table =
        rows.stream().<Map<String, String>>map(row -> new LinkedHashMap<>()).toList();
    for (RecordComponent component : type.getRecordComponents()) {
      String column = component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
      for (int i = 0; i < rows.size(); i++) {
        try {
          if (component.getAccessor().invoke(rows.get(i)) instanceof String cell) {
            table.get(i).put(column, shown.apply(cell));
          }
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("Cannot read " + component, e);
        }
      }
    }
    return table.stream()
        .map(row -> Map.entry(row.toString(), row))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }
}
