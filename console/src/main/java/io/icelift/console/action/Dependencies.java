package io.icelift.console.action;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.Names;
import io.icelift.config.SubRow;
import io.icelift.store.Codes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which sub-tasks wait for which, as far as their rows show it without an engine's parser. */
final class Dependencies {
  private static final Pattern QUALIFIED_NAME =
      Pattern.compile("(?U)(?<![\\w.])\\w++(?:\\.\\w++){2,9}");

  private final Map<String, String> codes = new HashMap<>();
  private final Map<String, List<String>> writers = new HashMap<>();

  Dependencies(List<SubRow> rows) {
    for (SubRow row : rows) {
      String code = Cells.trim(ConfigTable.SUB.code(row));
      codes.put(Codes.fold(code), code);
      writers.computeIfAbsent(plain(row.targetTable()), table -> new ArrayList<>()).add(code);
    }
  }

  List<String> of(SubRow row) {
    Stream<String> named =
        new Cells()
            .parse("depends_on", row.dependsOn(), Names::list, List.<String>of()).stream()
                .flatMap(code -> Stream.ofNullable(codes.get(Codes.fold(code))));
    Stream<String> read =
        QUALIFIED_NAME
            .matcher(plain(row.sourceTable()) + " " + plain(row.customSql()))
            .results()
            .map(MatchResult::group)
            .filter(table -> !table.equals(plain(row.targetTable())))
            .flatMap(table -> writers.getOrDefault(table, List.of()).stream());
    return Stream.concat(named, read).distinct().toList();
  }

  /** Equal for the ways of writing one table's name. */
  static String plain(@Nullable String name) {
    return name == null
        ? ""
        : name.strip().toLowerCase(Locale.ROOT).replace("`", "").replace("\"", "");
  }
}
