package io.icelift.engine;

import io.icelift.watermark.Watermark;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a sub-task keeps with its target from one load to the next.
 *
 * @param definition null after {@code watermark set} on a table that Icelift has not loaded
 */
public record LoadState(
    String runId,
    long configVersion,
    @Nullable Watermark watermark,
    @Nullable Definition definition) {
  /** Whether this differs from a stored state by enough to be worth a commit of its own. */
  public boolean supersedes(LoadState stored) {
    if (!Objects.equals(definition, stored.definition)) {
      return true;
    }
    return (watermark == null || stored.watermark == null)
        ? !Objects.equals(watermark, stored.watermark)
        : watermark.supersedes(stored.watermark);
  }

  /**
   * What defined the loaded rows.
   *
   * @param fingerprint of the source, SQL, write mode and column options
   * @param selection of the values of the variables that choose rows
   * @param columns lower-case name and type of each loaded column
   * @param fieldIds the target's field for each of those names, which another may take over
   * @param complete the columns that have been loaded ever since the last full load
   * @param masks by lower-case column, a hash with the id of its key
   * @param bizDate the one date that the rows stand for, if a load of another would replace them
   * @param shards a digest of each shard's server, by the shard's name
   */
  public record Definition(
      String fingerprint,
      String selection,
      List<String> key,
      Map<String, String> columns,
      Map<String, Integer> fieldIds,
      List<String> complete,
      Map<String, String> masks,
      @Nullable LocalDate bizDate,
      Map<String, String> shards) {
    public Definition {
      key = List.copyOf(key);
      columns = Map.copyOf(columns);
      fieldIds = Map.copyOf(fieldIds);
      complete = List.copyOf(complete);
      masks = Map.copyOf(masks);
      shards = Map.copyOf(shards);
    }

    public Definition withColumns(
        Map<String, String> types, Map<String, Integer> ids, List<String> everLoaded) {
      return new Definition(
          fingerprint, selection, key, types, ids, everLoaded, masks, bizDate, shards);
    }

    public Definition withFieldIds(Map<String, Integer> ids) {
      return withColumns(columns, ids, complete);
    }
  }
}
