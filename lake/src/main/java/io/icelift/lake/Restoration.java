package io.icelift.lake;

import static java.util.Objects.requireNonNull;

import io.icelift.config.TaskKey;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.evolution.Managed;
import io.icelift.lake.maintain.Cutoff;
import io.icelift.load.Columns;
import io.icelift.state.CutoffFormat;
import io.icelift.state.KeptStates;
import io.icelift.state.StateFormat;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A table as it was before some of its steps: its snapshot, definition and states. */
final class Restoration {
  private final LakeTarget target;
  private final TableMetadata now;
  private final Map<String, Optional<StateFormat.Stored>> statesNow = new TreeMap<>();
  private final Map<String, Optional<StateFormat.Stored>> states = new TreeMap<>();
  private final List<String> notes = new ArrayList<>();
  private final List<Step> steps;
  private final Step.Version version;

  /**
   * Takes the steps newest first.
   *
   * @throws IceliftException of {@link Fault#DATA} if the table cannot be as it was
   */
  Restoration(LakeTarget target, List<Step> steps) {
    this.target = target;
    this.now = requireNonNull(target.metadata());
    this.steps = steps;
    steps.forEach(step -> states.putAll(step.states()));
    Stream.concat(now.properties().keySet().stream(), states.keySet().stream())
        .filter(property -> property.startsWith(KeptStates.PREFIX))
        .forEach(property -> statesNow.put(property, Optional.ofNullable(target.stored(property))));
    statesNow.forEach(states::putIfAbsent);
    Step.Version before = steps.get(steps.size() - 1).before();
    int specId = back(Step.Version::specId, "partitioning");
    this.version = new Step.Version(before.snapshotId(), schemaFor(before), specId);
    if (specId != now.defaultSpecId()) {
      notes.add("Its partitioning goes back to what it was.");
    }
    if (!unmasked().isEmpty()) {
      notes.add(
          "The rows that come back were loaded with no mask on "
              + String.join(", ", unmasked())
              + ".");
    }
  }

  Step.Version version() {
    return version;
  }

  List<String> notes() {
    return notes;
  }

  /** The states that this replaces, as they are now. */
  Map<String, Optional<StateFormat.Stored>> replacedStates() {
    Map<String, Optional<StateFormat.Stored>> replaced = new TreeMap<>(statesNow);
    replaced.entrySet().removeAll(states.entrySet());
    return replaced;
  }

  List<UndoPlan.WatermarkChange> watermarks() {
    return states.keySet().stream()
        .map(
            property ->
                new UndoPlan.WatermarkChange(
                    taskOf(property), watermark(statesNow, property), watermark(states, property)))
        .filter(change -> !Objects.equals(change.from(), change.to()))
        .toList();
  }

  /** The table's next metadata, with these steps in its property. */
  TableMetadata metadata(String waitingSteps) {
    Long snapshotId = version.snapshotId();
    Snapshot snapshot = snapshotId == null ? null : now.snapshot(snapshotId);
    // States and the cutoff hold only while their snapshot is an ancestor, so each is tied to this
    // one.
    Map<String, String> set = new HashMap<>(Map.of(Steps.KEY, waitingSteps));
    states.forEach(
        (property, state) ->
            state.ifPresent(
                it -> set.put(property, StateFormat.write(it.state(), it.loadId(), snapshot))));
    Cutoff cutoff = StoredCutoff.of(target.table());
    if (cutoff != null) {
      set.put(StoredCutoff.PROPERTY, CutoffFormat.write(cutoff.bound(), snapshot));
    }
    Set<String> removed = new HashSet<>(states.keySet());
    removed.add(StoredCutoff.PROPERTY);
    removed.removeAll(set.keySet());
    TableMetadata.Builder next =
        TableMetadata.buildFrom(now)
            .setCurrentSchema(version.schemaId())
            .setDefaultPartitionSpec(version.specId())
            .removeProperties(removed)
            .setProperties(set);
    if (snapshotId == null) {
      next.removeRef(SnapshotRef.MAIN_BRANCH);
    } else {
      next.setBranchSnapshot(snapshotId, SnapshotRef.MAIN_BRANCH);
    }
    return next.build();
  }

  /**
   * Takes the steps' changes to one part of the definition back. Another's change stays, if it is
   * the only one.
   */
  private int back(ToIntFunction<Step.Version> part, String name) {
    int id = part.applyAsInt(Step.Version.of(now));
    for (Step step : steps) {
      if (part.applyAsInt(step.before()) != part.applyAsInt(step.after())) {
        if (part.applyAsInt(step.after()) != id) {
          throw refusal(
              "Run "
                  + step.origin().runId()
                  + " changed its "
                  + name
                  + ", and someone else has changed that since. Take their change back first");
        }
        id = part.applyAsInt(step.before());
      }
    }
    return id;
  }

  private int schemaFor(Step.Version before) {
    Schema schema = schema(back(Step.Version::schemaId, "schema"));
    Schema ofRows = schema(before.schemaId());
    // Iceberg keeps every partition spec, and readers look up the columns of all.
    if (schema.schemaId() != now.currentSchemaId() && !hasSourcesOfSpecs(schema)) {
      if (ofRows.columns().stream()
          .anyMatch(column -> now.schema().findField(column.fieldId()) == null)) {
        throw refusal(
            "It is partitioned by a column that its earlier schema lacks, and has lost others since");
      }
      notes.add(
          "Its schema stays as it is, since it has been partitioned by a column that the earlier one lacks.");
      schema = now.schema();
    }
    for (NestedField column : schema.columns()) {
      NestedField then = ofRows.findField(column.fieldId());
      if (before.snapshotId() != null
          && column.isRequired()
          && (then == null ? column.initialDefault() == null : then.isOptional())) {
        throw refusal(
            "Its column "
                + column.name()
                + " has since become required, and the earlier rows may lack it. Make it optional first");
      }
    }
    if (schema.schemaId() != now.currentSchemaId()) {
      if (Managed.isManaged(now.properties())) {
        throw refusal("Its schema would change, which only its YAML file may do by now");
      }
      notes.add("Its schema goes back to what it was" + lostColumns(schema) + ".");
    }
    return schema.schemaId();
  }

  /** The columns that are masked now, and in the clear in the rows that come back. */
  Set<String> unmasked() {
    Set<String> unmasked = new TreeSet<>();
    Long snapshotId = version.snapshotId();
    if (snapshotId == null || snapshotId.equals(Step.Version.of(now).snapshotId())) {
      return unmasked;
    }
    boolean filledByOthers = states.values().stream().allMatch(Optional::isEmpty);
    states.forEach(
        (property, state) -> {
          if (state.isPresent() || filledByOthers) {
            masked(statesNow.getOrDefault(property, Optional.empty())).stream()
                .filter(column -> !masked(state).contains(column))
                .forEach(unmasked::add);
          }
        });
    Schema ofRows = schema(steps.get(steps.size() - 1).before().schemaId());
    unmasked.removeIf(column -> Columns.find(ofRows, column).isEmpty());
    return unmasked;
  }

  private static Set<String> masked(Optional<StateFormat.Stored> stored) {
    return stored
        .map(it -> it.state().definition())
        .map(definition -> definition.masks().keySet())
        .orElse(Set.of());
  }

  private boolean hasSourcesOfSpecs(Schema schema) {
    return now.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .allMatch(field -> schema.findField(field.sourceId()) != null);
  }

  private String lostColumns(Schema restored) {
    List<String> lost =
        Columns.names(now.schema()).stream()
            .filter(name -> Columns.find(restored, name).isEmpty())
            .toList();
    return lost.isEmpty() ? "" : ", without " + String.join(", ", lost);
  }

  private Schema schema(int id) {
    Schema schema = now.schemasById().get(id);
    if (schema == null) {
      throw refusal("Its earlier schema has expired");
    }
    return schema;
  }

  private String taskOf(String property) {
    return steps.stream()
        .map(step -> step.origin().task())
        .filter(task -> KeptStates.propertyOf(task).equals(property))
        .map(TaskKey::toString)
        .findFirst()
        .orElse(property.substring(KeptStates.PREFIX.length()));
  }

  private static @Nullable String watermark(
      Map<String, Optional<StateFormat.Stored>> states, String property) {
    return states
        .getOrDefault(property, Optional.empty())
        .map(it -> it.state().watermark())
        .map(Watermark::largest)
        .map(Mark::toString)
        .orElse(null);
  }

  private static IceliftException refusal(String cause) {
    return new IceliftException(Fault.DATA, cause + ". " + TableUndo.OTHERWISE);
  }
}
