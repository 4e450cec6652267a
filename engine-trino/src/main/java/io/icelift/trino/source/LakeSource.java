package io.icelift.trino.source;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.TableName;
import io.icelift.engine.Observation;
import io.icelift.engine.SourceDescription;
import io.icelift.error.Problem;
import io.icelift.lineage.Dataset;
import io.icelift.load.Columns;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TrinoTypes;
import io.icelift.trino.sql.Words;
import io.icelift.trino.table.TableView;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A lake table as a source. Its window starts at the smallest value in the files that are new. */
public final class LakeSource implements TrinoSource {
  private final Session session;
  private final TableView table;
  private final SourceDescription description;

  private LakeSource(Session session, TableView table) {
    this.session = session;
    this.table = table;
    List<NestedField> columns = new ArrayList<>();
    Map<String, String> unreadable = new HashMap<>();
    for (NestedField column : table.schema().columns()) {
      switch (column.type().typeId()) {
        case UUID -> columns.add(NestedField.from(column).ofType(Types.StringType.get()).build());
        case TIME ->
            unreadable.put(
                column.name(),
                "Spark could not read its type, time. Leave it out with exclude_columns.");
        default -> columns.add(column);
      }
    }
    // Trino does not show identifier fields.
    this.description =
        new SourceDescription(
            table.name().toString(),
            new Schema(columns),
            List.of(),
            table.history().properties().get("comment"),
            unreadable);
  }

  public static LakeSource open(Session session, TableName name) {
    return new LakeSource(
        session,
        TableView.read(session, name)
            .orElseThrow(
                () ->
                    new Problem(
                            "source_table",
                            name.toString(),
                            "there is no such lake table. Check its name, or load it first.")
                        .failure()));
  }

  @Override
  public SourceDescription description() {
    return description;
  }

  @Override
  public List<Dataset> datasets() {
    return List.of(Dataset.of(table.name()));
  }

  @Override
  public boolean enforcesKey() {
    return false;
  }

  @Override
  public String select(Reading reading) {
    String condition =
        reading.condition() == null
            ? "TRUE"
            : Words.zoned(reading.condition(), table.schema(), session.zone());
    List<String> tests = new ArrayList<>(reading.flagged() ? List.of() : List.of(condition));
    Window window = reading.window();
    if (window != null && !window.isUnbounded()) {
      String column = Sql.name(window.column());
      tests.add(
          Sql.all(
                  window.bounds().stream()
                      .map(
                          bound ->
                              column + " " + bound.operator() + " " + Sql.literal(bound.mark()))
                      .toList())
              + (window.hasNulls() ? " OR " + column + " IS NULL" : ""));
    }
    return "SELECT %s, %s AS %s, 0 AS %s FROM %s WHERE %s"
        .formatted(
            Sql.list(reading.columns(), name -> value(name) + " AS " + Sql.name(name)),
            reading.flagged() ? Sql.holds(condition) : "TRUE",
            KEPT,
            INVALID,
            Sql.name(table.name()),
            Sql.all(tests));
  }

  @Override
  public Observation observe(String column, Window window, @Nullable Watermark previous) {
    Long current = table.snapshotId();
    // As Spark writes it, but for the table's id and the sequence number, which Trino does not
    // show.
    String position = "trino/" + requireNonNullElse(current, 0L) + "/0";
    Long seen = previous == null ? null : snapshotIn(previous.lakePosition());
    if (current == null) {
      return new Observation.Lake(null, position, null);
    } else if (previous != null && current.equals(seen)) {
      return new Observation.Lake(previous.largest(), position, previous.largest());
    }
    boolean known =
        seen != null
            && table.history().leadsThrough(seen)
            && table.history().retained().contains(seen);
    Mark.Kind kind =
        Mark.Kind.of(Columns.find(table.schema(), column).orElseThrow().type()).orElseThrow();
    String name = Sql.name(column);
    String isNew =
        known
            ? "\"$path\" NOT IN (SELECT DISTINCT \"$path\" FROM %s FOR VERSION AS OF %d)"
                .formatted(Sql.name(table.name()), seen)
            : "FALSE";
    return session.one(
        "read " + table.name(),
        "SELECT %s, %s FROM (SELECT %s, %s AS icelift_new FROM %s)"
            .formatted(
                Sql.markText("max(" + name + ")", kind),
                Sql.markText("min(" + name + ") FILTER (WHERE icelift_new)", kind),
                name,
                isNew,
                Sql.name(table.name())),
        row -> {
          Mark earliest =
              Stream.of(
                      Sql.mark(row.getString(2), kind),
                      previous == null ? null : previous.largest())
                  .filter(Objects::nonNull)
                  .min(Comparator.comparingLong(Mark::value))
                  .orElse(null);
          return new Observation.Lake(
              Sql.mark(row.getString(1), kind), position, known ? earliest : null);
        });
  }

  private String value(String name) {
    Type type = Columns.find(description.schema(), name).orElseThrow().type();
    return TrinoTypes.isInstant(type)
        ? Sql.inZone(Sql.name(name), session.zone())
        : Sql.cast(Sql.name(name), type);
  }

  private static @Nullable Long snapshotIn(@Nullable String position) {
    String[] parts = position == null ? new String[0] : position.split("/");
    return parts.length == 3 ? Long.valueOf(parts[1]) : null;
  }
}
