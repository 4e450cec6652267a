package io.icelift.cli.output;

import io.icelift.EtlSubTaskConfig;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sub-tasks and their watermarks. */
public record WatermarkList(List<Entry> watermarks) {
  /**
   * @param watermark null if there is none
   * @param safeFrom the next window starts {@code lookback} before this
   * @param error why the watermark could not be read
   */
  public record Entry(
      String subCode,
      @Nullable String targetTable,
      @Nullable String incrField,
      @Nullable String watermark,
      @Nullable String safeFrom,
      @Nullable String error) {
    public static Entry of(EtlSubTaskConfig config, Optional<Watermark> stored) {
      return new Entry(
          config.subCode(),
          Objects.toString(config.target(), null),
          stored.map(Watermark::column).orElse(config.incrField()),
          stored.map(Watermark::largest).map(Mark::toString).orElse(null),
          stored.map(Watermark::safeFrom).map(Mark::toString).orElse(null),
          null);
    }

    public static Entry unreadable(String subCode, String error) {
      return new Entry(subCode, null, null, null, null, error);
    }
  }

  @Override
  public String toString() {
    if (watermarks.isEmpty()) {
      return "No sub-task has an incr_field.";
    }
    Table table = Table.of("sub-task", "incr_field", "watermark", "safe from", "target");
    StringBuilder errors = new StringBuilder();
    for (Entry entry : watermarks) {
      table.add(
          entry.subCode(),
          entry.incrField(),
          Objects.requireNonNullElse(entry.watermark(), entry.error() == null ? "none" : "unknown"),
          entry.safeFrom(),
          entry.targetTable());
      if (entry.error() != null) {
        errors.append("\n\n").append(Text.labelled(entry.subCode(), entry.error()));
      }
    }
    return table.toString() + errors;
  }
}
