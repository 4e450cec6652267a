package io.icelift.store;

import static java.util.stream.Collectors.groupingBy;

import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The config tables within one transaction. What all tasks share is read once, however many are
 * asked for.
 */
final class StoredRows {
  private final ConfigMapper mapper;
  private final Map<String, List<MainRow>> mains;
  private final Map<String, List<String>> spellingsInSubs;
  private final List<DatasourceRow> datasources;

  StoredRows(ConfigMapper mapper) {
    this.mapper = mapper;
    this.mains = mapper.mains().stream().collect(groupingBy(row -> Codes.fold(row.mainCode())));
    this.spellingsInSubs =
        mapper.mainCodesOfSubs().stream().distinct().collect(groupingBy(Codes::fold));
    this.datasources = mapper.datasources();
  }

  /** The folded codes of the main tasks that have exactly one row. */
  List<String> mainKeys() {
    return mains.keySet().stream().filter(key -> mains(key).size() == 1).sorted().toList();
  }

  /** More than one only where codes differ in case or outer spaces, or the table has no key. */
  List<MainRow> mains(String mainCode) {
    return mains.getOrDefault(Codes.fold(mainCode), List.of());
  }

  /** The ways in which sub-tasks write this main code. */
  List<String> spellingsInSubs(String mainCode) {
    return spellingsInSubs.getOrDefault(Codes.fold(mainCode), List.of());
  }

  List<SubRow> subs(String mainCode) {
    return spellingsInSubs(mainCode).stream()
        .flatMap(
            spelling ->
                mapper.subs(spelling).stream().filter(sub -> sub.mainCode().equals(spelling)))
        .toList();
  }

  List<SubRow> allSubs() {
    return spellingsInSubs.keySet().stream().flatMap(key -> subs(key).stream()).toList();
  }

  List<DatasourceRow> datasources() {
    return datasources;
  }

  /**
   * Empty if the task has no row.
   *
   * @throws IceliftException of {@link Fault#USAGE} if it has several
   */
  Optional<TaskRows> find(String mainCode) {
    List<MainRow> matches = mains(mainCode);
    if (matches.size() > 1) {
      throw new IceliftException(
          Fault.USAGE,
          "t_etl_v2_main has "
              + matches.size()
              + " rows for '"
              + Cells.trim(mainCode)
              + "', as case and outer spaces do not count. Rename or delete all but one.");
    }
    return matches.stream()
        .findFirst()
        .map(main -> new TaskRows(main, subs(mainCode), datasources));
  }
}
