package io.icelift.cli.output;

import static java.util.stream.Collectors.joining;

import io.icelift.server.ResultJson;
import io.icelift.server.schema.Impact;
import io.icelift.server.schema.SchemaReply;
import io.icelift.store.SchemaApplyRow;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results of the {@code schema} commands, for people. */
public final class SchemaReport {
  private SchemaReport() {}

  public static String of(SchemaReply reply) {
    StringBuilder text = new StringBuilder();
    Map<String, List<SchemaReply.TableChange>> changes =
        reply.changes().stream().collect(Collectors.groupingBy(SchemaReply.TableChange::table));
    for (SchemaReply.TableResult table : reply.tables()) {
      if (!changes.containsKey(table.table())) {
        continue;
      }
      text.append(table.table())
          .append(
              table.outcome() == SchemaApplyRow.Outcome.PENDING
                  ? ""
                  : ": " + Text.of(table.outcome()))
          .append('\n');
      for (SchemaReply.TableChange change : changes.get(table.table())) {
        text.append(change.safe() ? "  safe     " : "  REFUSED  ")
            .append(Text.safeLine(change.description()))
            .append('\n');
        text.append("           ").append(Text.safeLine(change.reason())).append('\n');
        for (Impact.Access access : Impact.Access.values()) {
          String users =
              change.subTasks().stream()
                  .filter(use -> use.access() == access)
                  .map(use -> use.mainCode() + "/" + use.subCode())
                  .collect(joining(", "));
          if (!users.isEmpty()) {
            text.append(
                    access == Impact.Access.READS
                        ? "           Read by: "
                        : "           Written by: ")
                .append(users)
                .append('\n');
          }
        }
      }
      text.append('\n');
    }
    return text + reply.status() + ": " + reply.message();
  }

  public static String ofHistory(List<SchemaApplyRow> applies) {
    if (applies.isEmpty()) {
      return "Nothing has been applied.";
    }
    return applies.stream()
        .map(
            row ->
                Stream.of(
                        Stream.of(
                            "%s  %s  %s  by %s%s"
                                .formatted(
                                    row.appliedAt().truncatedTo(ChronoUnit.SECONDS),
                                    row.tableName(),
                                    Text.of(row.outcome()),
                                    row.appliedBy(),
                                    row.note() == null ? "" : " (" + row.note() + ")")),
                        row.changes().stream(),
                        Stream.ofNullable(row.error()).flatMap(String::lines))
                    .flatMap(lines -> lines.map(Text::safeLine))
                    .collect(joining("\n  ")))
        .collect(joining("\n"));
  }

  /** Unmasked, as the file must declare the table exactly. */
  public static void printYaml(String yaml, boolean asJson, Console console) {
    console.printData(asJson ? ResultJson.unmasked(Map.of("yaml", yaml)) : yaml.stripTrailing());
  }
}
