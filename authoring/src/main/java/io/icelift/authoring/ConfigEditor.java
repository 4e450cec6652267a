package io.icelift.authoring;

import io.icelift.store.ConfigEdit;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.Signature;
import io.icelift.store.TaskVersion;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Validates and saves config rows. Rollback, onboarding and import all save through it. */
public final class ConfigEditor {
  private final ConfigStore store;
  private final ConfigVersions versions;
  private final RowChecker checker;

  public ConfigEditor(ConfigStore store, RowChecker checker) {
    this.store = store;
    this.versions = new ConfigVersions(store);
    this.checker = checker;
  }

  /** The task as it is stored. Its credentials are not masked. */
  public TaskVersion current(String mainCode) {
    return versions.current(mainCode);
  }

  /**
   * Saves all of the draft, unless it has errors or changes nothing.
   *
   * @param signature null to save nothing, and only see what would change
   * @throws EditConflict if somebody else changed the rows first
   */
  public EditResult save(Draft draft, @Nullable Signature signature) {
    return save(
        draft,
        versions.current(draft.tasks().stream().map(ConfigEdit.Task::mainCode).toList()),
        signature);
  }

  /**
   * For a caller who has just read the {@link #current} rows of the draft's tasks, in their order.
   */
  public EditResult save(Draft draft, List<TaskVersion> current, @Nullable Signature signature) {
    return finish(new Review(draft, current, store, checker), signature);
  }

  /** Like {@link #save}, but what a run would refuse only warns: a way back must not be barred. */
  EditResult restore(Draft draft, TaskVersion current, @Nullable Signature signature) {
    return finish(new Review(draft, List.of(current), store, checker).lenient(), signature);
  }

  private EditResult finish(Review review, @Nullable Signature signature) {
    if (signature == null || !review.errors().isEmpty() || review.changes().isEmpty()) {
      return new EditResult(false, review.changes(), review.errors(), review.warnings(), Map.of());
    }
    return new EditResult(
        true,
        review.changes(),
        List.of(),
        review.warnings(),
        versions.save(review.edit(), signature));
  }
}
