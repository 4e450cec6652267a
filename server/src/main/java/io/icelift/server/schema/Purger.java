package io.icelift.server.schema;

import static io.icelift.check.Words.count;

import io.icelift.config.TableName;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.LakeFailures;
import io.icelift.lake.schema.Change;
import io.icelift.lake.schema.Purge;
import io.icelift.server.schema.SchemaReply.TableChange;
import io.icelift.server.schema.SchemaReply.TableResult;
import io.icelift.server.schema.SchemaReply.Verdict;
import io.icelift.store.SchemaApplyRow;
import io.icelift.store.SchemaApplyRow.Outcome;
import io.icelift.store.SchemaStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.jspecify.annotations.Nullable;

/** Drops deprecated columns from many tables. A table that fails does not stop the others. */
record Purger(SchemaStore store, Catalogs catalogs, Cancellation cancellation) {
  /** Takes no names for all managed tables, and no caller for a dry run. */
  SchemaReply purge(List<TableName> names, Duration grace, @Nullable Caller caller) {
    String applyId = UUID.randomUUID().toString();
    Map<TableName, List<Change>> found = new LinkedHashMap<>();
    List<TableResult> tables = new ArrayList<>();
    for (TableName name : names.isEmpty() ? allTables() : names) {
      try {
        cancellation.check();
        Purge purge =
            Purge.of(catalogs.get(name.catalog()), name, grace)
                .orElseThrow(() -> SchemaService.noSuchTable(name));
        if (purge.changes().isEmpty() || (names.isEmpty() && !purge.isManaged())) {
          continue;
        }
        found.put(name, purge.changes());
        List<String> drops =
            purge.changes().stream()
                .filter(change -> !change.refused())
                .map(Change::description)
                .toList();
        if (drops.isEmpty() || caller == null) {
          tables.add(
              new TableResult(
                  name.toString(), drops.isEmpty() ? Outcome.UNCHANGED : Outcome.PENDING, null));
          continue;
        }
        SchemaApplyRow pending =
            new SchemaApplyRow(
                applyId,
                tables.size() + 1,
                name.toString(),
                Instant.now(),
                caller.name(),
                caller.note(),
                Outcome.PENDING,
                drops,
                "",
                null);
        store.save(List.of(pending));
        SchemaApplyRow ended =
            Steps.run(
                store,
                pending,
                () -> {
                  purge.apply();
                  return pending.ended(Outcome.APPLIED, null);
                });
        tables.add(new TableResult(name.toString(), ended.outcome(), ended.error()));
      } catch (IceliftException e) {
        tables.add(new TableResult(name.toString(), Outcome.FAILED, e.getMessage()));
      }
    }
    return reply(found, tables, caller == null ? null : applyId);
  }

  private static SchemaReply reply(
      Map<TableName, List<Change>> found, List<TableResult> tables, @Nullable String applyId) {
    Impact none = new Impact(List.of(), Set.of(), List.of());
    List<TableChange> changes =
        found.entrySet().stream()
            .flatMap(table -> none.describe(table.getKey(), table.getValue()).stream())
            .toList();
    Optional<String> error =
        tables.stream().map(TableResult::error).filter(Objects::nonNull).findFirst();
    long dropped = changes.stream().filter(TableChange::safe).count();
    String message =
        error
            .map(text -> text + " " + Replies.account(tables))
            .orElse(
                (applyId == null ? "Would drop " : "Dropped ")
                    + count(dropped, "column")
                    + ", and "
                    + (applyId == null ? "keep " : "kept ")
                    + (changes.size() - dropped)
                    + ".");
    return new SchemaReply(
        error.isPresent() ? Verdict.FAILED : Verdict.OK,
        message,
        changes,
        tables,
        dropped == 0 ? null : applyId);
  }

  private List<TableName> allTables() {
    List<TableName> names = new ArrayList<>();
    for (String name : new TreeSet<>(catalogs.names())) {
      Catalog catalog = catalogs.get(name);
      if (!(catalog instanceof SupportsNamespaces namespaces)) {
        throw new IceliftException(
            Fault.USAGE, "Catalog " + name + " cannot list its tables. Name those to purge.");
      }
      names.addAll(
          LakeFailures.during(
              "list the tables of " + name,
              () ->
                  within(namespaces, Namespace.empty())
                      .flatMap(namespace -> catalog.listTables(namespace).stream())
                      .map(
                          table ->
                              new TableName(
                                  name, List.of(table.namespace().levels()), table.name()))
                      .toList()));
    }
    return names;
  }

  private static Stream<Namespace> within(SupportsNamespaces catalog, Namespace parent) {
    return catalog.listNamespaces(parent).stream()
        .flatMap(child -> Stream.concat(Stream.of(child), within(catalog, child)));
  }
}
