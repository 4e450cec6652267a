package io.icelift.lake;

import io.icelift.state.StateFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Where a table keeps its {@link Step}s, so that they land with their commits. A step that makes no
 * snapshot waits in a property. The next that makes one takes those along into its summary, where
 * they last as long as there is a snapshot to go back to.
 */
final class Steps {
  /** The table property, and the key in a snapshot's summary. */
  static final String KEY = "icelift.steps";

  private static final int MOST_WAITING = 20;

  private Steps() {}

  /**
   * A point in a table's history.
   *
   * @param step null for a snapshot that no load made
   * @param snapshot null for a step that made none
   */
  record Event(@Nullable Step step, @Nullable Snapshot snapshot) {}

  /** What led to the table as it is, newest first. Commits that were rolled back did not. */
  static List<Event> history(TableMetadata table) {
    return history(table, snapshot -> true);
  }

  /** The steps among these events that come before the first load with a snapshot, oldest first. */
  static List<Step> waitingIn(List<Event> history) {
    List<Step> steps =
        new ArrayList<>(
            history.stream()
                .flatMap(event -> Stream.ofNullable(event.step()))
                .takeWhile(step -> !step.madeSnapshot())
                .toList());
    Collections.reverse(steps);
    return steps;
  }

  /** The steps that wait in the property, oldest first. */
  static List<Step> waiting(TableMetadata table) {
    return table.properties().containsKey(KEY)
        ? waitingIn(history(table, snapshot -> stepsOf(snapshot) == null))
        : List.of();
  }

  /**
   * The steps to store with a load.
   *
   * @param before the table that it commits onto
   * @param shaped with its changes to the table's definition
   * @param replaced which of the table's states it sets or ends
   */
  static String withLoad(
      String loadId,
      CommitOrigin origin,
      LakeTarget before,
      TableMetadata shaped,
      Set<String> replaced) {
    TableMetadata old = before.metadata();
    Map<String, Optional<StateFormat.Stored>> states = new TreeMap<>();
    replaced.forEach(
        property -> states.put(property, Optional.ofNullable(before.stored(property))));
    Step.Version from = old == null ? Step.Version.of(shaped).at(null) : Step.Version.of(old);
    Step load =
        new Step(loadId, origin, from, Step.Version.of(shaped).at(from.snapshotId()), states, null);
    return adding(old == null ? List.of() : waiting(old), load);
  }

  static String adding(List<Step> waiting, Step step) {
    List<Step> steps = new ArrayList<>(waiting);
    while (steps.size() >= MOST_WAITING) {
      if (steps.get(0).undid() != null) {
        steps.remove(0);
      } else if (steps.get(1).undid() != null) {
        steps.remove(1);
      } else {
        Step oldest = steps.remove(0);
        steps.set(0, steps.get(0).absorbing(oldest));
      }
    }
    steps.add(step);
    return StepFormat.write(steps);
  }

  private static List<Event> history(TableMetadata table, Predicate<Snapshot> goesPast) {
    List<Event> events = new ArrayList<>();
    List<Step> waiting = StepFormat.read(table.properties().get(KEY));
    Long id = Step.Version.of(table).snapshotId();
    for (; id != null && table.snapshot(id) != null; id = table.snapshot(id).parentId()) {
      Snapshot snapshot = table.snapshot(id);
      addMadeAt(at -> Objects.equals(at, snapshot.snapshotId()), waiting, events);
      if (!goesPast.test(snapshot)) {
        return events;
      }
      List<Step> own = StepFormat.read(stepsOf(snapshot));
      if (own.isEmpty()) {
        events.add(new Event(null, snapshot));
      } else {
        events.add(new Event(own.get(own.size() - 1).ending(snapshot.snapshotId()), snapshot));
        waiting = own.subList(0, own.size() - 1);
      }
    }
    boolean expired = id != null;
    addMadeAt(at -> at == null || (expired && table.snapshot(at) == null), waiting, events);
    return events;
  }

  private static void addMadeAt(
      Predicate<@Nullable Long> snapshot, List<Step> steps, List<Event> events) {
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (snapshot.test(steps.get(i).after().snapshotId())) {
        events.add(new Event(steps.get(i), null));
      }
    }
  }

  private static @Nullable String stepsOf(Snapshot snapshot) {
    return snapshot.summary() == null ? null : snapshot.summary().get(KEY);
  }
}
