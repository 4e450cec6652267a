package io.icelift.processors;

import io.icelift.config.Cells;
import io.icelift.config.Durations;
import io.icelift.config.Names;
import io.icelift.config.TaskOptions;
import io.icelift.error.Problem;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.Retention;
import io.icelift.maintain.TimeFormat;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options of an Aging row.
 *
 * @param deletion null without {@code retain}
 * @param orphans null for {@code orphan_age: never}
 */
record AgingOptions(
    Maintenance.@Nullable DeleteOlder deletion,
    Maintenance.ExpireSnapshots expiry,
    Maintenance.@Nullable RemoveOrphanFiles orphans,
    boolean dryRun,
    List<Problem> problems) {
  static final Set<String> KEYS =
      Set.of("time_field", "time_format", "retain", "retain_snapshots", "orphan_age", "dry_run");

  static AgingOptions of(TaskOptions options) {
    Cells cells = new Cells();
    Map<String, Object> given = options.others();
    Function<String, @Nullable String> text = key -> Objects.toString(given.get(key), null);
    String timeField = cells.parse("options.time_field", text.apply("time_field"), Names::unquote);
    TimeFormat format =
        cells.parse("options.time_format", text.apply("time_format"), TimeFormat::parse);
    Retention retention = cells.parse("options.retain", text.apply("retain"), Retention::parse);
    if (retention != null && timeField == null) {
      cells.refuse(
          "options.time_field", null, "retain needs the column that tells a row's age. Name it.");
    }
    Duration snapshotAge =
        cells.parse("options.retain_snapshots", text.apply("retain_snapshots"), Durations::parse);
    Optional<Maintenance.RemoveOrphanFiles> orphans =
        cells.parse(
            "options.orphan_age",
            text.apply("orphan_age"),
            age ->
                age.equalsIgnoreCase("never")
                    ? Optional.empty()
                    : Optional.of(new Maintenance.RemoveOrphanFiles(Durations.parse(age), null)),
            Optional.of(
                new Maintenance.RemoveOrphanFiles(
                    Maintenance.RemoveOrphanFiles.DEFAULT_AGE, null)));
    boolean dryRun = cells.parse("options.dry_run", text.apply("dry_run"), Cells::flag, false);
    return new AgingOptions(
        retention == null || timeField == null
            ? null
            : new Maintenance.DeleteOlder(timeField, format, retention, options.allowEmpty()),
        new Maintenance.ExpireSnapshots(snapshotAge, null, null),
        orphans.orElse(null),
        dryRun,
        cells.problems());
  }
}
