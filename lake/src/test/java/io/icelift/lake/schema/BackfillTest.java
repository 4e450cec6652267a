package io.icelift.lake.schema;

import static io.icelift.lake.schema.OneTable.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.lake.write.Destination;
import io.icelift.lake.write.TargetRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackfillTest {
  private static final String OLD = "{name: id, type: int, nullable: false}";
  private static final String NEW =
      OLD + ", {name: ok, type: boolean, nullable: false, default: false}";

  @TempDir Path directory;
  private OneTable lake;

  @BeforeEach
  void open() {
    lake = new OneTable(directory);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void defaultsShowInOldRows(int format) {
    String version = "table_properties: {format-version: " + format + "}";
    lake.apply(
        OLD + ", {name: s, type: 'struct<a: int>'}", version, "partition_spec: [{field: id}]");
    lake.append(row(1, row(5)), row(2, null));

    List<Change.Kind> made =
        lake.apply(
            "{name: id, type: long, nullable: false}, {name: s, type: struct, fields: [{name: a, type: int}, {name: b, type: string, nullable: false, default: 007}]},"
                + " {name: price, type: decimal(20,2), default: 1.5}, {name: day, type: date, default: 2024-01-31}, {name: at, type: timestamp, default: 2024-01-31 08:00:00},"
                + " {name: u, type: uuid, default: 00000000-0000-0000-0000-000000000001}, {name: f, type: float, default: 0.1}, {name: plain, type: int}",
            version,
            "partition_spec: [{field: day}]");

    String rest =
        ", 1.50, 2024-01-31, 2024-01-31T00:00Z, 00000000-0000-0000-0000-000000000001, 0.1, null)";
    assertThat(lake.rows()).containsExactly("(1, (5, 007)" + rest, "(2, null" + rest);
    assertThat(made.contains(Change.Kind.BACKFILL)).isEqualTo(format < 3);
  }

  @Test
  void thePlanSaysHowMuchIsRewrittenAndAnEmptyTableNeedsNothing() {
    lake.apply(OLD);
    assertThat(lake.plan(NEW).needsBackfill()).isFalse();
    lake.append(row(1), row(2));
    lake.append(row(3));
    assertThat(lake.plan(NEW).changes())
        .last()
        .asString()
        .matches("Rewrite 3 rows in 2 files \\(\\d+ B\\) to fill in ok.*");
  }

  @Test
  void rowsThatArriveInAnEmptyTableAfterPlanningAreNotLeftWithoutTheColumn() {
    lake.apply(OLD);
    TablePlan plan = lake.plan(NEW);
    lake.append(row(1));
    assertThatThrownBy(plan::apply).hasMessageContaining("need a backfill");
    assertThat(lake.rows()).containsExactly("(1)");
  }

  @Test
  void commitsMadeMeanwhileSurviveAndOnlyTheirFilesAreCopiedAgain() {
    lake.apply(OLD);
    lake.append(row(1), row(2), row(3));
    lake.append(row(4));
    lake.deleteFromLargestFile(0);
    List<Integer> filesPerRound = new ArrayList<>();

    lake.plan(NEW)
        .apply(
            jobs -> {
              filesPerRound.add(jobs.stream().mapToInt(job -> job.files().size()).sum());
              if (filesPerRound.size() == 1) {
                lake.append(row(5));
                lake.deleteFromLargestFile(1);
                lake.table().updateProperties().set("icelift.state.main/sub", "watermark").commit();
              }
              assertThat(lake.table().schema().columns()).hasSize(1);
              return jobs.stream()
                  .map(
                      job ->
                          SerializationUtil.<Backfill.Job>deserializeFromBytes(
                                  SerializationUtil.serializeToBytes(job))
                              .run())
                  .toList();
            });

    assertThat(filesPerRound).containsExactly(2, 2);
    assertThat(lake.rows()).containsExactly("(3, false)", "(4, false)", "(5, false)");
    assertThat(lake.table().properties()).containsEntry("icelift.state.main/sub", "watermark");
    assertThat(lake.table().currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    assertThat(TargetRows.plan(lake.table(), Expressions.alwaysTrue()))
        .allMatch(
            task -> Destination.ownerOf(task.file()).equals(Destination.ownerOf(OneTable.TASK)));
    // Three loaded, two of deletes, and three copies: the outdated copy is gone.
    assertThat(parquetFiles()).isEqualTo(8);
  }

  @Test
  void aBackfillThatAnotherHasOvertakenDropsItsCopies() {
    lake.apply(OLD);
    lake.append(row(1));
    assertThat(
            lake.plan(NEW)
                .apply(
                    jobs -> {
                      lake.apply(NEW);
                      return jobs.stream().map(Backfill.Job::run).toList();
                    }))
        .isEmpty();
    assertThat(lake.rows()).containsExactly("(1, false)");
    assertThat(parquetFiles()).isEqualTo(2);
  }

  @Test
  void aFailedBackfillChangesNothing() {
    lake.apply(OLD);
    lake.append(row(1));
    String version = lake.version();
    assertThatThrownBy(
            () ->
                lake.plan(NEW)
                    .apply(
                        jobs -> {
                          throw new IllegalStateException("disk full");
                        }))
        .hasMessageContaining("disk full");
    assertThat(lake.version()).isEqualTo(version);
  }

  @Test
  void defaultsMoveIntoTheSchemaWithFormat3() {
    lake.apply(NEW);
    assertThat(lake.table().schema().findField("ok").writeDefault()).isNull();
    lake.apply(NEW, "table_properties: {format-version: 3}");
    assertThat(lake.table().schema().findField("ok").writeDefault()).isEqualTo(false);
    assertThat(lake.table().properties().keySet())
        .noneMatch(key -> key.startsWith(Defaults.PROPERTY));
  }

  private long parquetFiles() {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
