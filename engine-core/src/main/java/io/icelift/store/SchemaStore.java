package io.icelift.store;

import io.icelift.config.SubRow;
import io.icelift.config.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The record of schema applies, and the config rows that those may concern. Thread-safe. */
public final class SchemaStore {
  private final Sessions sessions;

  public SchemaStore(ConfigStore store) {
    this.sessions = store.sessions();
  }

  public void save(List<SchemaApplyRow> rows) {
    if (!rows.isEmpty()) {
      sessions.batch(SchemaMapper.class, mapper -> rows.forEach(mapper::save));
    }
  }

  public Optional<SchemaApplyRow> find(String applyId, int step) {
    return sessions.call(SchemaMapper.class, mapper -> mapper.find(applyId, step));
  }

  /** Newest first. Takes null for all tables. */
  public List<SchemaApplyRow> latest(@Nullable TableName table, int limit) {
    return sessions.call(
        SchemaMapper.class, mapper -> mapper.latest(table == null ? "" : table.folded(), limit));
  }

  /** Every main task with its sub-tasks, and without datasources. */
  public List<TaskRows> tasks() {
    return sessions.snapshot(
        mappers -> {
          Map<String, List<SubRow>> subs =
              mappers.of(SchemaMapper.class).subs().stream()
                  .collect(Collectors.groupingBy(sub -> Codes.fold(sub.mainCode())));
          return mappers.of(ConfigMapper.class).mains().stream()
              .map(
                  main ->
                      new TaskRows(
                          main,
                          subs.getOrDefault(Codes.fold(main.mainCode()), List.of()),
                          List.of()))
              .toList();
        });
  }
}
