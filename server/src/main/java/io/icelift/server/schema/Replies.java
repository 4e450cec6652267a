package io.icelift.server.schema;

import static io.icelift.check.Words.count;

import io.icelift.lake.schema.TablePlan;
import io.icelift.server.schema.SchemaReply.TableChange;
import io.icelift.server.schema.SchemaReply.TableResult;
import io.icelift.server.schema.SchemaReply.Verdict;
import io.icelift.store.SchemaApplyRow;
import io.icelift.store.SchemaApplyRow.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Words the result of a batch. */
final class Replies {
  private Replies() {}

  static SchemaReply validated(List<TablePlan> plans, List<TableChange> changes) {
    List<TableResult> tables =
        plans.stream()
            .map(
                plan ->
                    new TableResult(
                        plan.declared().name().toString(),
                        plan.isRefused()
                            ? Outcome.REFUSED
                            : plan.changes().isEmpty() ? Outcome.UNCHANGED : Outcome.PENDING,
                        null))
            .toList();
    if (plans.stream().anyMatch(TablePlan::isRefused)) {
      return new SchemaReply(Verdict.REFUSED, refusal(changes), changes, tables, null);
    }
    String message =
        changes.isEmpty()
            ? "No changes to " + count(plans.size(), "table") + "."
            : count(changes.size(), "change")
                + " to "
                + count(named(tables, Outcome.PENDING).size(), "table")
                + ", all safe.";
    return new SchemaReply(Verdict.OK, message, changes, tables, null);
  }

  /** Takes the planned changes, and leaves out those that someone else made first. */
  static SchemaReply applied(List<SchemaApplyRow> rows, List<TableChange> planned) {
    List<TableResult> tables =
        rows.stream()
            .map(row -> new TableResult(row.tableName(), row.outcome(), row.error()))
            .toList();
    Set<String> unchanged = Set.copyOf(named(tables, Outcome.UNCHANGED));
    List<TableChange> changes =
        planned.stream().filter(change -> !unchanged.contains(change.table())).toList();
    String applyId = unchanged.size() == rows.size() ? null : rows.get(0).applyId();
    if (changes.stream().anyMatch(change -> !change.safe())) {
      return new SchemaReply(
          Verdict.REFUSED, "Nothing was applied. " + refusal(changes), changes, tables, applyId);
    }
    List<String> changed = named(tables, Outcome.APPLIED);
    Optional<TableResult> failed =
        tables.stream().filter(table -> table.error() != null).findFirst();
    if (failed.isPresent()) {
      return new SchemaReply(
          failed.get().outcome() == Outcome.REFUSED ? Verdict.REFUSED : Verdict.FAILED,
          failed.get().error() + " " + account(tables) + " Applying again finishes the batch.",
          changes,
          tables,
          applyId);
    }
    long adopted = changed.size() - changes.stream().map(TableChange::table).distinct().count();
    String message =
        (changes.isEmpty()
                ? "No changes to " + count(rows.size(), "table")
                : "Applied "
                    + count(changes.size(), "change")
                    + " to "
                    + count(changed.size() - adopted, "table"))
            + (adopted == 0 ? "." : ". Now managed as declared: " + count(adopted, "table") + ".");
    return new SchemaReply(Verdict.OK, message, changes, tables, applyId);
  }

  /** Says exactly which tables changed. */
  static String account(List<TableResult> tables) {
    List<String> changed = named(tables, Outcome.APPLIED);
    List<String> unknown = named(tables, Outcome.UNKNOWN);
    List<String> left = named(tables, Outcome.FAILED, Outcome.REFUSED, Outcome.SKIPPED);
    return "Changed: "
        + (changed.isEmpty() ? "none" : String.join(", ", changed))
        + "."
        + (unknown.isEmpty() ? "" : " Not known: " + String.join(", ", unknown) + ".")
        + (left.isEmpty() ? "" : " Not changed: " + String.join(", ", left) + ".");
  }

  private static String refusal(List<TableChange> changes) {
    List<TableChange> refused = changes.stream().filter(change -> !change.safe()).toList();
    TableChange first = refused.get(0);
    return count(refused.size(), "change")
        + (refused.size() == 1 ? " is refused. " : " are refused. The first: ")
        + first.table()
        + ": "
        + first.description()
        + ". "
        + first.reason();
  }

  private static List<String> named(List<TableResult> tables, Outcome... outcomes) {
    return tables.stream()
        .filter(table -> List.of(outcomes).contains(table.outcome()))
        .map(TableResult::table)
        .toList();
  }
}
