package io.icelift.processors;

import static java.util.stream.Collectors.joining;

import io.icelift.EtlSubTaskConfig;
import io.icelift.error.Problem;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds cells that a row fills though its processor would not read them. */
final class UnusedColumns {
  private UnusedColumns() {}

  /** For a processor that reads no source either. */
  static List<Problem> withSource(EtlSubTaskConfig config, String message) {
    return Stream.concat(
            Stream.ofNullable(config.source())
                .map(source -> new Problem("source_table", source.toString(), message)),
            ofLoad(config, message).stream())
        .toList();
  }

  /** Options are left alone, as they may be the main task's defaults. */
  static List<Problem> ofLoad(EtlSubTaskConfig config, String message) {
    return Stream.of(
            Map.entry("incr_field", Objects.toString(config.incrField(), "")),
            Map.entry("write_mode", Objects.toString(config.writeMode(), "")),
            Map.entry("key_fields", String.join(", ", config.keyFields())),
            Map.entry(
                "partition_by",
                config.partitionBy().stream().map(Object::toString).collect(joining(", "))))
        .filter(cell -> !cell.getValue().isEmpty())
        .map(cell -> new Problem(cell.getKey(), cell.getValue(), message))
        .toList();
  }
}
