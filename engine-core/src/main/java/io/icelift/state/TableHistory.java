package io.icelift.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * As much of a table's metadata as every engine can see.
 *
 * @param ancestors the current snapshot and those before it, as far as they have not expired
 * @param retained every snapshot of the table, also those that were rolled back
 */
public record TableHistory(
    List<Commit> ancestors, Set<Long> retained, Map<String, String> properties) {
  public static final TableHistory NONE = new TableHistory(List.of(), Set.of(), Map.of());

  /** In the summary of each snapshot that Trino commits. */
  public static final String QUERY_ID = "trino_query_id";

  public record Commit(long id, @Nullable Long parentId, Map<String, String> summary) {}

  public TableHistory {
    ancestors = List.copyOf(ancestors);
    retained = Set.copyOf(retained);
    properties = Map.copyOf(properties);
  }

  public Optional<Commit> current() {
    return ancestors.stream().findFirst();
  }

  /** The ancestor that a Trino query committed. */
  public Optional<Commit> madeBy(String queryId) {
    return ancestors.stream()
        .filter(commit -> queryId.equals(commit.summary().get(QUERY_ID)))
        .findFirst();
  }

  /** Whether the current snapshot is known to descend from this one, or is it. */
  public boolean leadsThrough(long snapshotId) {
    return trail().stream().anyMatch(commit -> commit.id() == snapshotId);
  }

  /** Whether a snapshot may be among the ancestors that have expired. */
  boolean mayHaveExpired(long snapshotId) {
    return expiredParent() != null && !retained.contains(snapshotId);
  }

  /** The ancestors, and the expired one that the oldest still names. */
  List<Commit> trail() {
    List<Commit> trail = new ArrayList<>(ancestors);
    Long expired = expiredParent();
    if (expired != null) {
      trail.add(new Commit(expired, null, Map.of()));
    }
    return trail;
  }

  private @Nullable Long expiredParent() {
    return ancestors.isEmpty() ? null : ancestors.get(ancestors.size() - 1).parentId();
  }
}
