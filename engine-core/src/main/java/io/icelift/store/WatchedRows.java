package io.icelift.store;

import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A main task's stored rows, told apart into the watcher's and other people's. */
public final class WatchedRows {
  private final String mainKey;
  private final @Nullable MainRow main;
  private final boolean ownsMain;
  private final Map<String, SubRow> own = new HashMap<>();
  private final List<SubRow> foreign = new ArrayList<>();
  private final Set<String> foreignKeys = new HashSet<>();
  private final List<DatasourceRow> datasources;

  WatchedRows(Sessions.Mappers mappers, String mainCode) {
    StoredRows config = new StoredRows(mappers.of(ConfigMapper.class));
    WatchMapper watch = mappers.of(WatchMapper.class);
    mainKey = Codes.fold(mainCode);
    main = config.mains(mainCode).stream().findFirst().orElse(null);
    ownsMain = main == null || watch.state(mainKey).filter(WatchState::ownsMain).isPresent();
    datasources = config.datasources();
    Set<String> owned = Set.copyOf(watch.ownedSubs(mainKey));
    for (SubRow row : config.subs(mainCode)) {
      String key = Codes.fold(row.subCode());
      if (owned.contains(key)) {
        own.put(key, row);
      } else {
        foreign.add(row);
        foreignKeys.add(key);
      }
    }
  }

  /** False if somebody else made the main task's row, which then stays as it is. */
  public boolean ownsMain() {
    return ownsMain;
  }

  /** Whether somebody else made a row with this code. */
  public boolean isForeign(@Nullable String subCode) {
    return foreignKeys.contains(Codes.fold(subCode));
  }

  /** The rows that a run would meet once these are written, with the main task switched on. */
  public TaskRows after(MainRow newMain, List<SubRow> subs) {
    MainRow kept = main == null ? newMain : main;
    MainRow filled = ownsMain ? newMain : kept;
    List<SubRow> all = new ArrayList<>(subs);
    all.addAll(foreign);
    vanished(subs).forEach(row -> all.add(switchedOff(row)));
    return new TaskRows(
        new MainRow(
            kept.mainCode(),
            kept.engineType(),
            kept.sourceDb(),
            filled.scheduleCron(),
            "1",
            filled.concurrency(),
            kept.description(),
            filled.options()),
        all,
        datasources);
  }

  void write(WatchMapper mapper, EditMapper rows, MainRow newMain, List<SubRow> subs) {
    if (main == null) {
      rows.insertMain(newMain);
      mapper.ownMain(mainKey);
    } else if (ownsMain) {
      mapper.updateMain(after(newMain, subs).main());
    }
    for (SubRow row : subs) {
      String key = Codes.fold(row.subCode());
      SubRow old = own.get(key);
      if (isForeign(key)) {
        throw new IceliftException(
            Fault.PASSING, "Somebody has just added a row named " + key + " to " + mainKey + ".");
      } else if (old == null) {
        rows.insertSub(row);
        mapper.ownSub(mainKey, key);
      } else if (!old.equals(row)) {
        rows.updateSub(old, row);
      }
    }
    switchOffAllBut(mapper, subs);
  }

  void switchOffAllBut(WatchMapper mapper, List<SubRow> subs) {
    vanished(subs).forEach(mapper::switchOff);
  }

  private List<SubRow> vanished(List<SubRow> subs) {
    Map<String, SubRow> left = new HashMap<>(own);
    subs.forEach(row -> left.remove(Codes.fold(row.subCode())));
    return List.copyOf(left.values());
  }

  private static SubRow switchedOff(SubRow row) {
    return ConfigTable.SUB.with(row, "task_status", "0");
  }
}
