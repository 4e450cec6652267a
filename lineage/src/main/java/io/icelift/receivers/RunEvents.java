package io.icelift.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.icelift.error.Secrets;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Derivation;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Origin;
import io.icelift.lineage.Report;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineageClientUtils;
import io.openlineage.client.utils.UUIDUtils;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns reports into OpenLineage's run events. */
final class RunEvents {
  private static final int LONGEST_EVENT = 1 << 20;
  private static final Comparator<Origin> ORDER =
      Comparator.comparing(Origin::table).thenComparing(Origin::column).thenComparing(Origin::how);

  private final OpenLineage spec = new OpenLineage(URI.create("urn:icelift"));
  private final String namespace;
  private final DatasetNames names;

  RunEvents(String namespace, DatasetNames names) {
    this.namespace = namespace;
    this.names = names;
  }

  /** An event that would be too large goes without its column lineage. */
  String json(Report report) {
    String whole = OpenLineageClientUtils.toJson(event(report, report.flows()));
    return whole.length() <= LONGEST_EVENT
        ? whole
        : OpenLineageClientUtils.toJson(event(report, List.of()));
  }

  private RunEvent event(Report report, List<Flow> flows) {
    RunRow run = report.run();
    SubRunRow subTask = report.subTask();
    Status status = subTask == null ? run.status() : subTask.status();
    OpenLineage.RunFacetsBuilder facets =
        spec.newRunFacetsBuilder().put("icelift", details(report));
    String error = subTask == null ? run.error() : subTask.error();
    if (error != null) {
      // An engine's error quotes the SQL with its variables filled in.
      String masked = Secrets.redactSql(Secrets.redact(error, run.parameters().values()));
      facets.errorMessage(spec.newErrorMessageRunFacet(masked, "JAVA", null));
    }
    if (subTask != null) {
      facets.parent(
          spec.newParentRunFacet(
              spec.newParentRunFacetRun(id(run, 0), null),
              spec.newParentRunFacetJob(namespace, run.mainCode(), null),
              null));
    }
    return spec.newRunEvent(
        time(run, subTask).atZone(ZoneOffset.UTC),
        switch (status) {
          case PENDING, RUNNING -> RunEvent.EventType.START;
          case SUCCEEDED -> RunEvent.EventType.COMPLETE;
          case FAILED -> RunEvent.EventType.FAIL;
          case SKIPPED, CANCELLED, KILLED -> RunEvent.EventType.ABORT;
        },
        spec.newRun(id(run, subTask == null ? 0 : subTask.step()), facets.build()),
        job(report),
        report.inputs().stream().sorted().map(this::input).toList(),
        report.outputs().stream().sorted().map(table -> output(table, report, flows)).toList());
  }

  /** The same in whichever process it is worked out. */
  private static UUID id(RunRow run, int step) {
    return UUIDUtils.generateStaticUUID(
        run.startedAt().truncatedTo(ChronoUnit.MILLIS), (run.runId() + "/" + step).getBytes(UTF_8));
  }

  private static Instant time(RunRow run, @Nullable SubRunRow subTask) {
    if (subTask == null) {
      return run.status() == Status.RUNNING
          ? run.startedAt()
          : requireNonNullElse(run.finishedAt(), Instant.now());
    }
    return subTask.startedAt() == null || subTask.status() == Status.KILLED
        ? Instant.now()
        : subTask.startedAt().plusMillis(requireNonNullElse(subTask.durationMs(), 0L));
  }

  private OpenLineage.Job job(Report report) {
    SubRunRow subTask = report.subTask();
    return spec.newJob(
        namespace,
        report.run().mainCode() + (subTask == null ? "" : "." + subTask.subCode()),
        spec.newJobFacetsBuilder()
            .jobType(
                spec.newJobTypeJobFacet("BATCH", "ICELIFT", subTask == null ? "DAG" : "TASK", null))
            .sql(report.sql() == null ? null : spec.newSQLJobFacet(report.sql(), null))
            .build());
  }

  private OpenLineage.RunFacet details(Report report) {
    RunRow run = report.run();
    SubRunRow subTask = report.subTask();
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("runId", run.runId());
    details.put("configVersion", run.configVersion());
    details.put("bizDate", run.bizDate().toString());
    details.put("engineId", subTask == null ? run.engineId() : subTask.engineId());
    if (subTask != null && subTask.writeMode() != null) {
      details.put("writeMode", subTask.writeMode());
      details.put("rowsRead", subTask.rowsRead());
      details.put("rowsWritten", subTask.rowsWritten());
      // As text: JavaScript would round it.
      details.put("snapshotId", Objects.toString(subTask.snapshotId(), null));
    }
    if (subTask != null && (subTask.writeMode() != null || subTask.rowsDeleted() > 0)) {
      details.put("rowsDeleted", subTask.rowsDeleted());
    }
    details.values().removeIf(Objects::isNull);
    OpenLineage.RunFacet facet = spec.newRunFacet();
    facet.getAdditionalProperties().putAll(details);
    return facet;
  }

  private OpenLineage.InputDataset input(Dataset table) {
    DatasetNames.Name name = names.of(table);
    return spec.newInputDataset(name.namespace(), name.name(), null, null);
  }

  private OpenLineage.OutputDataset output(Dataset table, Report report, List<Flow> flows) {
    SubRunRow subTask = report.subTask();
    // Counts are kept for a sub-task as a whole.
    boolean counted =
        subTask != null && subTask.writeMode() != null && report.outputs().size() == 1;
    DatasetNames.Name name = names.of(table);
    return spec.newOutputDataset(
        name.namespace(),
        name.name(),
        spec.newDatasetFacetsBuilder()
            .columnLineage(columns(flows.stream().filter(it -> it.target().equals(table)).toList()))
            .build(),
        spec.newOutputDatasetOutputFacetsBuilder()
            .outputStatistics(
                subTask != null && counted
                    ? spec.newOutputStatisticsOutputDatasetFacet(subTask.rowsWritten(), null, null)
                    : null)
            .build());
  }

  private OpenLineage.@Nullable ColumnLineageDatasetFacet columns(List<Flow> flows) {
    Map<String, Set<Origin>> columns = new LinkedHashMap<>();
    Set<Origin> rows = new HashSet<>();
    for (Flow flow : flows) {
      flow.from()
          .columns()
          .forEach(
              (name, from) -> columns.computeIfAbsent(name, it -> new HashSet<>()).addAll(from));
      rows.addAll(flow.from().rows());
    }
    if (columns.isEmpty()) {
      return null;
    }
    OpenLineage.ColumnLineageDatasetFacetFieldsBuilder fields =
        spec.newColumnLineageDatasetFacetFieldsBuilder();
    columns.forEach(
        (name, from) ->
            fields.put(
                name, spec.newColumnLineageDatasetFacetFieldsAdditional(fields(from), null, null)));
    return spec.newColumnLineageDatasetFacet(fields.build(), fields(rows));
  }

  private List<OpenLineage.InputField> fields(Collection<Origin> origins) {
    Map<Origin, List<OpenLineage.InputFieldTransformations>> byColumn = new LinkedHashMap<>();
    for (Origin origin : origins.stream().sorted(ORDER).toList()) {
      byColumn
          .computeIfAbsent(
              new Origin(origin.table(), origin.column(), Derivation.IDENTITY),
              it -> new ArrayList<>())
          .add(transformation(origin.how()));
    }
    List<OpenLineage.InputField> fields = new ArrayList<>();
    byColumn.forEach(
        (origin, ways) -> {
          DatasetNames.Name name = names.of(origin.table());
          fields.add(spec.newInputField(name.namespace(), name.name(), origin.column(), ways));
        });
    return fields;
  }

  private OpenLineage.InputFieldTransformations transformation(Derivation how) {
    boolean masked = how == Derivation.MASKED;
    return spec.newInputFieldTransformations(
        how.isDirect() ? "DIRECT" : "INDIRECT",
        (masked ? Derivation.TRANSFORMATION : how).name(),
        null,
        masked);
  }
}
